import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { findSecret, type Secret } from "../../memory/candidates/sensitive.ts";
import { plural } from "../../text/markdown.ts";
import { inertLine } from "../../text/obsidian.ts";
import { editNote, type Vault } from "../export/vault.ts";
import { withRun } from "./format.ts";

export const EXCLUDED = "Excluded-Sensitive.md";
const OPENING = "# Excluded as Sensitive\n\nFacts that hold or name a secret, masked. They never become candidates.";
const ITEM = /^- \[(\d{4}-[^\]]*|Undated)\] (.*)$/;
const MASKED = /^\*\*[\w-]+\*\*: /;
const SOURCE_MARK = " — from ";

export interface Exclusion {
  group: string;
  secret: Secret;
  link: string;
}

function item(group: string, { category, excerpt }: Secret): string {
  return `- [${/^\d{4}-/.test(group) ? inertLine(group) : "Undated"}] **${category}**: ${excerpt}`;
}

/** Adds each exclusion once, and masks what hermes-brain-template stored in clear. */
export function recordExclusions(vault: Vault, exclusions: readonly Exclusion[], ctx: Context): void {
  const path = join(vault.review, EXCLUDED);
  let inClear = 0;
  editNote(path, (text) => {
    const recorded = new Set<string>();
    const isFirst = (line: string): boolean => {
      const { size } = recorded;
      return recorded.add(line.split(SOURCE_MARK, 1)[0] as string).size > size;
    };
    inClear = 0;
    const kept = text.split("\n").flatMap((line) => {
      const [, group, rest = ""] = ITEM.exec(line) ?? [];
      if (group === undefined) return [line];
      if (MASKED.test(rest)) return isFirst(line) ? [line] : [];
      inClear++;
      // The cut at 200 characters may have taken the word that gave it away.
      const masked = item(
        group,
        findSecret(rest, (part) => part) ?? { category: "secret", excerpt: "•••", hasValue: true },
      );
      return isFirst(masked) ? [masked] : [];
    });
    const fresh = exclusions.map(({ group, secret, link }) => item(group, secret) + SOURCE_MARK + link).filter(isFirst);
    return fresh.length > 0 ? withRun(kept.join("\n"), OPENING, ctx.now(), fresh) : kept.join("\n");
  });
  if (inClear > 0)
    ctx.warn(`${path} held ${plural(inClear, "line")} in clear, now masked. Replace any real secret that was synced.`);
}
