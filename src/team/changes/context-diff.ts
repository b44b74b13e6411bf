import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { shownLine } from "../../core/records.ts";
import { movementSince } from "../../memory/checkpoints/movement.ts";
import { type Checkpoint, compareIds, listCheckpoints } from "../../memory/checkpoints/store.ts";
import { noteIds } from "../../memory/notes/store.ts";
import { findRepository, type Head, readCommits, readHead, shortId } from "../../services/git/store.ts";
import { Failure, warnOnFailure } from "../../system/failure.ts";
import { capLines, noteLine, plural } from "../../text/markdown.ts";
import { formatTimestamp, parseTimestamp } from "../../text/time.ts";
import { listMessages, type Message } from "../messages/store.ts";
import { statusNamed } from "../tasks/record.ts";
import { listTaskHeads, type TaskHead } from "../tasks/store.ts";
import type { contextDiffDirective } from "./feature.ts";
import { CHANGES } from "./settings.ts";
import { FORMAT_VERSION, readBaseline, type Snapshot, writeBaseline } from "./store.ts";

const MAX_ITEMS = 5;
const MAX_ITEM_LENGTH = 160;

interface Present {
  head: Head;
  tasks: readonly TaskHead[];
  messages: Message[];
  checkpoints: Checkpoint[];
  notes: string[];
}

/** One bullet of the report. With no summary and no items it is left out. */
interface Section {
  label: string;
  summary?: string;
  items: string[];
}

async function readPresent(ctx: Context): Promise<Present> {
  const repository = findRepository(ctx);
  return {
    head: repository ? await readHead(repository, ctx) : {},
    tasks: listTaskHeads(ctx),
    messages: listMessages(ctx),
    checkpoints: listCheckpoints(ctx).filter(({ automatic }) => !automatic),
    notes: noteIds({}, ctx),
  };
}

function snapshotOf({ head, tasks, messages, checkpoints, notes }: Present, ctx: Context): Snapshot {
  return {
    schema: FORMAT_VERSION,
    taken_at: formatTimestamp(ctx.now(), ctx.zone),
    git: { branch: head.branch, head: head.commit },
    tasks: Object.fromEntries(tasks.map(({ id, status }) => [id, status])),
    inbox: messages.map(({ id }) => id),
    checkpoints: {
      count: checkpoints.length,
      latest: checkpoints.at(-1)?.id ?? null,
      ids: checkpoints.map(({ id }) => id),
    },
    vault: notes,
  };
}

async function gitSection({ git }: Snapshot, { commit }: Head, ctx: Context): Promise<Section> {
  // The Python Perseus calls a detached head `HEAD`.
  const before = { branch: (git?.branch !== "HEAD" && git?.branch) || undefined, commit: git?.head || undefined };
  const summary = await movementSince(before, ctx);
  const repository = findRepository(ctx);
  if (!summary || !repository || !commit || commit === before.commit) return { label: "Git", summary, items: [] };
  const range = before.commit ? `${before.commit}..${commit}` : commit;
  const commits = await readCommits(repository, range, MAX_ITEMS, ctx).catch((error) => {
    // The summary already says that the old commit is gone, or that git cannot be asked.
    if (error instanceof Failure) return [];
    throw error;
  });
  return { label: "Git", summary, items: commits.map(({ id, subject }) => `${shortId(id)} ${subject}`) };
}

function taskChanges(baseline: Snapshot, tasks: readonly TaskHead[]): string[] {
  const before = new Map(Object.entries(baseline.tasks).map(([id, status]) => [id, statusNamed(status ?? "")]));
  const now = new Map(tasks.map((task) => [task.id, task]));
  const changed = [...now.values()].flatMap(({ id, status, title }) => {
    const old = before.get(id);
    return old === status ? [] : [`${id} (${old === undefined ? `new, ${status}` : `${old} → ${status}`}): ${title}`];
  });
  return [...changed, ...[...before.keys()].filter((id) => !now.has(id)).map((id) => `${id} (removed)`)];
}

function additions(label: string, noun: string, items: string[]): Section {
  return { label, summary: items.length > 0 ? plural(items.length, `new ${noun}`) : undefined, items };
}

async function sections(baseline: Snapshot, present: Present, ctx: Context): Promise<Section[]> {
  const [seenMessages, seenNotes] = [new Set(baseline.inbox), new Set(baseline.vault)];
  const { latest, ids } = baseline.checkpoints;
  // Baselines of earlier releases name only the latest.
  const isNew = (id: string): boolean =>
    Array.isArray(ids) ? !ids.includes(id) : !latest || compareIds(id, latest) > 0;
  const messages = present.messages.flatMap(({ id, sender, subject }) =>
    seenMessages.has(id) ? [] : `from ${sender}: ${subject}`,
  );
  const checkpoints = present.checkpoints.flatMap(({ id, task }) => (isNew(id) ? `${id}: ${task}` : []));
  const notes = present.notes.filter((id) => !seenNotes.has(id));
  return [
    await gitSection(baseline, present.head, ctx),
    { label: "Tasks", items: taskChanges(baseline, present.tasks) },
    additions("Inbox", "message", messages),
    additions("Checkpoints", "checkpoint", checkpoints.reverse()),
    additions("Vault", "note", notes),
  ].filter(({ summary, items }) => summary || items.length > 0);
}

function sectionLines({ label, summary, items }: Section, ctx: Context): string[] {
  const lines = items.map((item, index) => (index < MAX_ITEMS ? `  - ${shownLine(item, MAX_ITEM_LENGTH, ctx)}` : ""));
  return [`- **${label}:**${summary ? ` ${summary}` : ""}`, ...capLines(lines, MAX_ITEMS, "  - ")];
}

/** A baseline from the future is due too, or a clock that was set back would freeze it. */
function isDue(baseline: Snapshot, ctx: Context): boolean {
  const age = ctx.now() - (parseTimestamp(baseline.taken_at ?? "", ctx.zone) ?? 0);
  return age < 0 || age >= ctx.setting(CHANGES.minAge) * 1000;
}

export async function contextDiff(args: ArgsOf<typeof contextDiffDirective>, ctx: Context): Promise<string> {
  const baseline = args.reset ? undefined : readBaseline(ctx);
  const present = await readPresent(ctx);
  if (!baseline && ctx.isLook) return args.quiet ? "" : noteLine("No baseline to compare with.");
  if (!baseline) {
    writeBaseline(snapshotOf(present, ctx), ctx);
    return args.quiet ? "" : noteLine("Baseline recorded; later sessions show what has changed.");
  }
  const lines = (await sections(baseline, present, ctx)).flatMap((section) => sectionLines(section, ctx));
  const renew = () => !ctx.isLook && isDue(baseline, ctx) && writeBaseline(snapshotOf(present, ctx), ctx);
  warnOnFailure(ctx, renew, "@context-diff keeps its old baseline: ");
  if (lines.length > 0) return ["## Since last session", ...lines].join("\n");
  return args.quiet ? "" : noteLine("Nothing has changed since last session.");
}
