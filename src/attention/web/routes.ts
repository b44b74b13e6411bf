import { dismissCard, executeCard, markReviewed, recordRegret } from "../cards/decisions.ts";
import type { Desk } from "../cards/store.ts";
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
  desk: Desk;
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
  "GET /api/tasks": { run: ({ desk, memory }) => memory.tasks(desk), isListing: true },
  "GET /api/sources": { run: ({ desk }) => sources(desk), isListing: true },
  "POST /api/tasks/:name/execute": {
    run: ({ desk, name, input }) =>
      executeCard(desk, name, requiredText(input, "option_id", "selected_option_id"), optionalText(input, "feedback")),
  },
  "POST /api/tasks/:name/dismiss": {
    run: ({ desk, name, input }) => dismissCard(desk, name, optionalText(input, "reason")),
  },
  "POST /api/tasks/:name/regret": {
    run: ({ desk, name, input }) =>
      recordRegret(
        desk,
        name,
        choice(input, "kind", ["should_have_acted", "should_have_asked"]),
        optionalText(input, "note"),
      ),
  },
  "POST /api/tasks/:name/undo": { run: ({ desk, name }) => undoCard(desk, name) },
  "POST /api/tasks/:name/mark-reviewed": { run: ({ desk, name }) => markReviewed(desk, name) },
  "GET /api/policy/:name": { run: ({ desk, name }) => showPolicy(desk, name) },
  "POST /api/policy/:name/revoke": {
    run: ({ desk, name, input }) => proposeRevocation(desk, name, requiredText(input, "rule_id", "rule")),
  },
  "POST /api/policy/:name/scan": {
    run({ desk, name, input }) {
      if (typeof input.preview !== "boolean") throw badInput("preview must be true or false");
      return scanPolicy(desk, name, input.preview);
    },
  },
  "GET /api/metrics": {
    async run({ desk, input, memory }) {
      const window = parseWindow(optionalText(input, "window") || undefined, desk.ctx.now());
      return computeMetrics(await memory.records(desk), window);
    },
  },

  // The rest serve the page.
  "GET /api/pulse": { run: ({ desk, isDemo }) => pulse(desk, isDemo), isListing: true },
  "GET /api/cards": {
    run: ({ desk, input }) =>
      listing(
        desk,
        choice({ list: "inbox", ...input }, "list", ["inbox", "log", "archive"]),
        optionalText(input, "q") ?? "",
        count(input, "limit", PAGE_ROWS, MAX_ROWS),
      ),
    isListing: true,
  },
  "GET /api/cards/:name": { run: ({ desk, name }) => cardView(desk, name) },
  "GET /api/policies": { run: ({ desk }) => policies(desk), isListing: true },
  "GET /api/activity": {
    run: async ({ desk, input, memory }) =>
      activity(await memory.records(desk), count(input, "days", 14, MAX_DAYS), desk.ctx),
    isListing: true,
  },
};
