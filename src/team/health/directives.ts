import type { Context } from "../../core/context.ts";
import { noteLine } from "../../text/markdown.ts";
import { ALL_WELL, formatFindings } from "./format.ts";
import { listFindings } from "./store.ts";

const MAX_ITEMS = 5;

export function health(_: unknown, ctx: Context): string {
  return formatFindings(listFindings(ctx), MAX_ITEMS, ctx) || noteLine(ALL_WELL);
}
