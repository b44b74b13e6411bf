import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { storedPath } from "../../core/gates.ts";
import { readRecords } from "../../core/records.ts";
import { exists } from "../../system/files.ts";
import { readArchive } from "./archive.ts";
import { DECISION, decisionKey } from "./entries.ts";
import { decisionLength, SectionEntries } from "./listing.ts";
import { notedDecisions } from "./noted-decisions.ts";
import { ensureSection, formatOutline, HEADINGS, parseOutline } from "./outline.ts";
import { type Narrative, narrativePath, readNarrative } from "./store.ts";

// Each worktree has its own narrative, but a decision belongs to the repository. The others' decisions are added
// when a narrative is shown, so that no worktree writes another's file, and removing one loses nothing.

const MAX_SHOWN = 40;

interface Shared {
  /** Oldest first. */
  decisions: string[];
  /** The narrative that was updated last. */
  newest: Narrative | undefined;
}

function decisionsIn(body: string): string[] {
  return new SectionEntries(ensureSection(parseOutline(body), HEADINGS.decisions), decisionLength).entries;
}

export function otherNarrativePaths(ctx: Context): string[] {
  const { keys } = ctx.identity.family();
  return keys.filter((key) => key !== ctx.identity.key).map((key) => join(ctx.setting(CORE.memoryStore), `${key}.md`));
}

/** What the notes hold and the repository's other worktrees and clones decided, and `body` lacks. */
export function sharedDecisions(body: string, withArchives: boolean, ctx: Context): Shared {
  const read = (path: string): Narrative[] => [readNarrative(ctx, storedPath(path, ctx)) ?? []].flat();
  const others = readRecords(otherNarrativePaths(ctx).filter(exists), "narrative", read, ctx).flat();
  const noted = notedDecisions(ctx);
  if (others.length + noted.length === 0) return { decisions: [], newest: undefined };
  const archived = (path: string): string[] =>
    readArchive(path, ctx).flatMap(({ section, text }) => (section === HEADINGS.decisions ? text : []));
  const known = new Set(decisionsIn(body).map(decisionKey));
  const dayOf = (line: string): string => DECISION.exec(line)?.[0] ?? "";
  const decisions = others
    .flatMap((other) => [...(withArchives ? archived(other.path) : []), ...decisionsIn(other.body)])
    .concat(noted)
    .sort((a, b) => Number(dayOf(a) > dayOf(b)) - Number(dayOf(a) < dayOf(b)))
    .filter((line) => !known.has(decisionKey(line)) && known.add(decisionKey(line)));
  return { decisions, newest: others.toSorted((a, b) => b.updated - a.updated)[0] };
}

/** This workspace's narrative as it is shown, with the latest decisions of the rest of the repository. */
export function shownNarrative(ctx: Context): Narrative | undefined {
  const path = narrativePath(ctx);
  const own = readNarrative(ctx, path);
  const { decisions, newest } = sharedDecisions(own?.body ?? "", false, ctx);
  if (decisions.length === 0) return own;
  const outline = parseOutline(own?.body ?? "");
  const listing = new SectionEntries(ensureSection(outline, HEADINGS.decisions), decisionLength);
  const omitted = decisions.length - MAX_SHOWN;
  listing.entries.unshift(
    ...(omitted > 0
      ? [`- … and ${omitted} older from notes and other worktrees, which \`perseus memory query\` searches`]
      : []),
    ...decisions.slice(-MAX_SHOWN),
  );
  listing.writeBack();
  const body = `${own ? "\n" : ""}${formatOutline(outline)}\n`;
  const head = own?.text.slice(0, own.text.length - own.body.length) ?? "";
  return { path, text: head + body, body, updated: (own ?? newest)?.updated ?? ctx.now() };
}
