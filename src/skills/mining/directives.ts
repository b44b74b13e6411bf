import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { noteLine } from "../../text/markdown.ts";
import type { candidatesDirective } from "./feature.ts";
import { candidateTable, noCandidates } from "./format.ts";
import { listCandidates } from "./store.ts";

export function candidates({ status, limit }: ArgsOf<typeof candidatesDirective>, ctx: Context, call: Call): string {
  const found = listCandidates(ctx, { status }, call.dependOn);
  if (found.length === 0) return noteLine(noCandidates(status));
  const shown = candidateTable(found.slice(0, limit), status === "all", ctx);
  return found.length > limit ? `${shown}\n\n… and ${found.length - limit} more` : shown;
}
