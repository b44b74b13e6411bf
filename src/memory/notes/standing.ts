// Whether the files that a note cites are still where they were.
import { join } from "node:path";
import type { Departure } from "../../context/verify/citations.ts";
import type { Context } from "../../core/context.ts";
import { exists } from "../../system/files.ts";
import { codeSpan } from "../../text/markdown.ts";
import { projectRoot } from "./folders.ts";

export interface Citations {
  /** From the top of the work tree. */
  paths: string[];
  /** The note records none, and these were read from its text. */
  isMentioned?: boolean;
}

export interface Standing {
  /** Where the cited files are now. */
  cites: string[];
  /** The old and new path of each that has moved. */
  moves: [from: string, to: string][];
  /** Why the note may no longer be true. Empty while all that it cites is there. */
  stale: string;
}

/** Loaded on need: most notes are read while all their files are in place. */
export function citationRules(): typeof import("../../context/verify/citations.ts") {
  return require("../../context/verify/citations.ts");
}

/** While nothing is missing, this costs one `stat` for each cited path. */
export function standingReader(ctx: Context): (citations: Citations) => Standing {
  let root: string | undefined;
  let find: ((paths: readonly string[], isMentioned: boolean) => Departure[]) | undefined;
  return ({ paths, isMentioned = false }) => {
    const missing = paths.filter((path) => {
      root ??= projectRoot(ctx);
      return !exists(join(root, path));
    });
    if (missing.length > 0) find ??= citationRules().departureFinder(ctx);
    const departures = missing.length > 0 && find ? find(missing, isMentioned) : [];
    const moves = new Map(departures.flatMap(({ path, now }) => (now === undefined ? [] : [[path, now] as const])));
    return {
      cites: isMentioned ? [] : paths.map((path) => moves.get(path) ?? path),
      moves: [...moves],
      stale: departures.flatMap((one) => (one.now === undefined ? `${codeSpan(one.path)} ${one.why}` : [])).join(", "),
    };
  };
}

/** The text with each moved file under its new path, whether it was named in full or by its last parts. */
export function followed(text: string, moves: Standing["moves"]): string {
  if (moves.length === 0) return text;
  return text.replace(/[\p{L}\p{N}_./@-]*[\p{L}\p{N}_]/gu, (word) => {
    const name = word.replace(/^\.\//, "");
    if (!/[./]/.test(name)) return word;
    const [, to] = moves.find(([from]) => from === name || (from.endsWith(`/${name}`) && name.includes("."))) ?? [];
    return to === undefined || (to.endsWith(`/${name}`) && !name.includes("/")) ? word : to;
  });
}
