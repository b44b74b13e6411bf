import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { ALL_WELL, formatFindings } from "./format.ts";
import { listFindings } from "./store.ts";

const MAX_ITEMS = 50;

export function health(_: unknown, ctx: Context): Report {
  ctx.requireWorkspace();
  const findings = listFindings(ctx, true);
  const capped = findings.map(({ kind, title, items }) => ({
    kind,
    title,
    count: items.length,
    items: items.slice(0, MAX_ITEMS),
  }));
  return { data: { findings: capped }, text: () => formatFindings(findings, MAX_ITEMS, ctx) || ALL_WELL };
}
