import * as z from "zod/mini";
import { cancelCard } from "../cards/cancel.ts";
import { dismissCard, dismissCards } from "../cards/dismiss.ts";
import { executeCard } from "../cards/execute.ts";
import { markReviewed, recordRegret } from "../cards/review.ts";
import type { Inbox } from "../cards/store.ts";
import { undoCard } from "../cards/undo.ts";
import { allSources } from "../hermes/cron.ts";
import { computeMetrics, parseWindow } from "../policy/metrics.ts";
import { proposeRevocation, scanPolicy, showPolicy } from "../policy/policy.ts";
import type { BoardMemory } from "./board-memory.ts";
import { cardView } from "./card-view.ts";
import { fieldsOf, type Input } from "./input.ts";
import { listing, pulse } from "./listings.ts";
import { activity, policies } from "./overviews.ts";

const PAGE_ROWS = 50;
const MAX_ROWS = 1000;
const MAX_DAYS = 90;

const text = z.nullish(z.string());
const id = z.string().check(z.regex(/\S/, "is required"));
const DISMISSAL = { reason: text, irrelevant: z._default(z.boolean(), false) };

function count(fallback: number, max: number) {
  const isWithin = (value: number): boolean => Number.isInteger(value) && value >= 1 && value <= max;
  return z._default(z.coerce.number().check(z.refine(isWithin, `must be a whole number from 1 to ${max}`)), fallback);
}

interface Call {
  inbox: Inbox;
  /** The card or collector in the path. */
  name: string;
  input: Input;
  isDemo: boolean;
  memory: BoardMemory;
}

export interface Route {
  /** Bytes are JSON that is masked already. */
  run(call: Call): Promise<object | Uint8Array>;
  /** The route only reads, so a failure is the board's fault and not the caller's. */
  isListing?: true;
}

export const ROUTES: Readonly<Record<string, Route>> = {
  "GET /api/tasks": { run: ({ inbox, memory }) => memory.tasks(inbox), isListing: true },
  "GET /api/sources": {
    run: async ({ inbox }) => ({ ok: true, sources: await allSources(inbox.ctx) }),
    isListing: true,
  },
  "POST /api/tasks/:name/execute": {
    run({ inbox, name, input }) {
      const given = { ...input, option_id: input.option_id || input.selected_option_id };
      const { option_id, feedback } = fieldsOf(given, { option_id: id, feedback: text });
      return executeCard(inbox, name, option_id, feedback);
    },
  },
  "POST /api/tasks/:name/dismiss": {
    run({ inbox, name, input }) {
      const { reason, irrelevant } = fieldsOf(input, DISMISSAL);
      return dismissCard(inbox, name, reason, irrelevant);
    },
  },
  "POST /api/dismiss": {
    run({ inbox, input }) {
      const { ids, reason, irrelevant } = fieldsOf(input, {
        ...DISMISSAL,
        ids: z.array(id).check(z.maxLength(MAX_ROWS, `must have at most ${MAX_ROWS} items`)),
      });
      return dismissCards(inbox, ids, reason, irrelevant);
    },
  },
  "POST /api/tasks/:name/regret": {
    run({ inbox, name, input }) {
      const { kind, note } = fieldsOf(input, { kind: z.enum(["should_have_acted", "should_have_asked"]), note: text });
      return recordRegret(inbox, name, kind, note);
    },
  },
  "POST /api/tasks/:name/cancel": { run: ({ inbox, name }) => cancelCard(inbox, name) },
  "POST /api/tasks/:name/undo": { run: ({ inbox, name }) => undoCard(inbox, name) },
  "POST /api/tasks/:name/mark-reviewed": { run: ({ inbox, name }) => markReviewed(inbox, name) },
  "GET /api/policy/:name": { run: ({ inbox, name }) => showPolicy(inbox, name) },
  "POST /api/policy/:name/revoke": {
    run: ({ inbox, name, input }) =>
      proposeRevocation(inbox, name, fieldsOf({ rule_id: input.rule_id || input.rule }, { rule_id: id }).rule_id),
  },
  "POST /api/policy/:name/scan": {
    run: ({ inbox, name, input }) => scanPolicy(inbox, name, fieldsOf(input, { preview: z.boolean() }).preview),
  },
  "GET /api/metrics": {
    async run({ inbox, input, memory }) {
      const window = parseWindow(fieldsOf(input, { window: text }).window || undefined, inbox.ctx.now());
      return computeMetrics(await memory.records(inbox), window);
    },
  },

  // The rest serve the page.
  "GET /api/pulse": { run: ({ inbox, isDemo }) => pulse(inbox, isDemo), isListing: true },
  "GET /api/cards": {
    run({ inbox, input, memory }) {
      const lists = z._default(z.enum(["inbox", "log", "archive"]), "inbox");
      const { list, q, limit } = fieldsOf(input, { list: lists, q: text, limit: count(PAGE_ROWS, MAX_ROWS) });
      return listing(inbox, memory, list, q ?? "", limit);
    },
    isListing: true,
  },
  "GET /api/cards/:name": { run: ({ inbox, name }) => cardView(inbox, name) },
  "GET /api/policies": { run: ({ inbox }) => policies(inbox), isListing: true },
  "GET /api/activity": {
    run: async ({ inbox, input, memory }) =>
      activity(await memory.records(inbox), fieldsOf(input, { days: count(14, MAX_DAYS) }).days, inbox.ctx),
    isListing: true,
  },
};
