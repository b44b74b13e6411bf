// Keeps personal results out of a text that git would commit.
import type { Context } from "../core/context.ts";
import type { CommittedTest, Directive, Resource } from "../core/definitions.ts";
import { confinedPath } from "../core/gates.ts";
import type { AnyArgs } from "../core/params.ts";
import { expandPath } from "../core/workspace.ts";
import { catchFailure } from "../system/failure.ts";
import { splitSections } from "../text/budget.ts";

// A gap stands where a result was left out. It is part of the text, so that it lasts through includes and the cache,
// and it is fenced by characters that Unicode reserves for a program's own use.
const GAP_START = "\ufdd0";
const GAP = /\ufdd0([\w-]*)\ufdd1/g;
const GAP_LINE = /^\ufdd0[\w-]*\ufdd1\s*$/;
/** Inside a line the author's words stay, so the reader must see that a value is missing. */
const IN_LINE = "(varies)";

export function gapFor(directive: string): string {
  return `${GAP_START}${directive}\ufdd1`;
}

export function hasGap(text: string): boolean {
  return text.includes(GAP_START);
}

export function isDeclaredPersonal({ personal }: Directive, args: AnyArgs): boolean {
  return typeof personal === "function" ? personal(args) : personal;
}

/** Whether another clone may lack what is named here: a variable, a command, or a path that git would not commit. */
export function namesPersonal(
  resources: readonly Resource[],
  base: string,
  isCommitted: CommittedTest,
  ctx: Context,
): boolean {
  return resources.some(({ kind, value }) => {
    if (kind !== "file" && kind !== "directory") return kind === "env" || kind === "shell";
    const isShared = () =>
      isCommitted(confinedPath(value, base, ctx)) && isCommitted(expandPath(value, base, ctx.home));
    // A path that is refused gives the same warning in every clone, and its author should see that.
    return catchFailure(isShared) === false;
  });
}

/** The lines without those that are only a gap, and without the blank line that each would leave doubled. */
function withoutGapLines(text: string): string {
  const kept: string[] = [];
  let followsGap = false;
  for (const line of text.split(/(?<=\n)/)) {
    const isSpare: boolean = followsGap && line.trim() === "" && (kept.at(-1) ?? "").trim() === "";
    followsGap = GAP_LINE.test(line) || isSpare;
    if (!followsGap) kept.push(line);
  }
  while (followsGap && kept.at(-1)?.trim() === "") kept.pop();
  return kept.join("");
}

/** Each section as it was written, with one gap in place of any whose heading has nothing but gaps under it. */
function withoutEmptiedHeadings(text: string): string {
  const sections = splitSections(text, "", { keepMarks: true });
  const kept: string[] = [];
  const below: { level: number; hasText: boolean; hasGap: boolean }[] = [];
  for (const { level, text: own } of sections.toReversed()) {
    const body = own.split("\n").slice(1);
    const isText = (line: string): boolean =>
      !GAP_LINE.test(line) && !/^\s*(?:<!--\s*priority\b.*-->\s*)?$/i.test(line);
    const state = { level, hasText: body.some(isText), hasGap: body.some((line) => GAP_LINE.test(line)) };
    while ((below.at(-1)?.level ?? 0) > level) {
      const child = below.pop();
      state.hasText ||= child?.hasText === true;
      state.hasGap ||= child?.hasGap === true;
    }
    const isEmptied = level > 0 && state.hasGap && !state.hasText;
    below.push({ ...state, hasText: !isEmptied });
    const lastBlank = own.endsWith("\n\n") ? "\n" : "";
    kept.push(isEmptied ? `${gapFor("")}\n${lastBlank}` : own);
  }
  return kept.reverse().join("");
}

/** The finished text, and the directives whose results it lacks, such as `@git`. */
export function closeGaps(text: string): { text: string; withheld: string[] } {
  if (!hasGap(text)) return { text, withheld: [] };
  const withheld = [...new Set(Array.from(text.matchAll(GAP), ([, name]) => `@${name}`))];
  return { text: withoutGapLines(withoutEmptiedHeadings(text)).replace(GAP, IN_LINE), withheld };
}
