import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call, Resolved } from "../../core/definitions.ts";
import { withBoldMatches } from "../../search/excerpt.ts";
import { Failure } from "../../system/failure.ts";
import { noteLine, oneLine } from "../../text/markdown.ts";
import type { vaultDirective } from "./feature.ts";
import { usualFolder } from "./folders.ts";
import { foundLine } from "./format.ts";
import { searchNotes } from "./store.ts";

const MAX_RECALLED = 20;

/** The body of `@vault` and of `@memory mode=search`. */
export function recall({ query, k, scope, type }: ArgsOf<typeof vaultDirective>, ctx: Context, call: Call): Resolved {
  if (!query.trim()) throw new Failure("the query is empty", { hint: 'Add query="some words".' });
  const limit = Math.min(Math.max(k, 1), MAX_RECALLED);
  for (const shared of [false, true]) call.dependOn("directory", usualFolder(shared, ctx));
  // A render may be a hook's.
  const found = searchNotes(query, { limit, scope, type, phraseFirst: true, effort: "hook" }, ctx);
  for (const { path } of found) call.dependOn("file", path);
  if (found.length === 0) return noteLine(`No notes match "${oneLine(query, 80)}".`);
  return found.map((note) => foundLine(note, withBoldMatches)).join("\n");
}
