import { dismissCard, executeCard, markReviewed, recordRegret } from "../cards/decisions.ts";
import type { Inbox } from "../cards/store.ts";
import { undoCard } from "../cards/undo.ts";
import { computeMetrics, parseWindow } from "../policy/metrics.ts";
import { proposeRevocation, scanPolicy, showPolicy } from "../policy/policy.ts";
import type { BoardMemory } from "./board-memory.ts";
import { cardView } from "./card-view.ts";
import { badInput, choice, count, type Input, optionalText, requiredText } from "./input.ts";
import { listing, pulse } from "./listings.ts";
import { activity, policies, sources } from "./overviews.ts";

const PAGE_ROWS = 50;
const MAX_ROWS = 1000;
const MAX_DAYS = 90;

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
  /** It takes no decision, so a failure is the board's. */
  isListing?: true;
}

export const ROUTES: Readonly<Record<string, Route>> = {
  "GET /api/tasks": { run: ({ inbox, memory }) => memory.tasks(inbox), isListing: true },
  "GET /api/sources": { run: ({ inbox }) => sources(inbox), isListing: true },
  "POST /api/tasks/:name/execute": {
    run: ({ inbox, name, input }) =>
      executeCard(inbox, name, requiredText(input, "option_id", "selected_option_id"), optionalText(input, "feedback")),
  },
  "POST /api/tasks/:name/dismiss": {
    run: ({ inbox, name, input }) => dismissCard(inbox, name, optionalText(input, "reason")),
  },
  "POST /api/tasks/:name/regret": {
    run: ({ inbox, name, input }) =>
      recordRegret(
        inbox,
        name,
        choice(input, "kind", ["should_have_acted", "should_have_asked"]),
        optionalText(input, "note"),
      ),
  },
  "POST /api/tasks/:name/undo": { run: ({ inbox, name }) => undoCard(inbox, name) },
  "POST /api/tasks/:name/mark-reviewed": { run: ({ inbox, name }) => markReviewed(inbox, name) },
  "GET /api/policy/:name": { run: ({ inbox, name }) => showPolicy(inbox, name) },
  "POST /api/policy/:name/revoke": {
    run: ({ inbox, name, input }) => proposeRevocation(inbox, name, requiredText(input, "rule_id", "rule")),
  },
  "POST /api/policy/:name/scan": {
    run({ inbox, name, input }) {
      if (typeof input.preview !== "boolean") throw badInput("preview must be true or false");
      return scanPolicy(inbox, name, input.preview);
    },
  },
  "GET /api/metrics": {
    async run({ inbox, input, memory }) {
      const window = parseWindow(optionalText(input, "window") || undefined, inbox.ctx.now());
      return computeMetrics(await memory.records(inbox), window);
    },
  },

  // The rest serve the page.
  "GET /api/pulse": { run: ({ inbox, isDemo }) => pulse(inbox, isDemo), isListing: true },
  "GET /api/cards": {
    run: ({ inbox, input }) =>
      listing(
        inbox,
        choice({ list: "inbox", ...input }, "list", ["inbox", "log", "archive"]),
        optionalText(input, "q") ?? "",
        count(input, "limit", PAGE_ROWS, MAX_ROWS),
      ),
    isListing: true,
  },
  "GET /api/cards/:name": { run: ({ inbox, name }) => cardView(inbox, name) },
  "GET /api/policies": { run: ({ inbox }) => policies(inbox), isListing: true },
  "GET /api/activity": {
    run: async ({ inbox, input, memory }) =>
      activity(await memory.records(inbox), count(input, "days", 14, MAX_DAYS), inbox.ctx),
    isListing: true,
  },
};
