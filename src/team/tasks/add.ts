import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { storableLine, storableText } from "../../core/records.ts";
import { Failure } from "../../system/failure.ts";
import { listNames } from "../../system/files.ts";
import { createFile, removeFile } from "../../system/writes.ts";
import { formatFrontmatter } from "../../text/frontmatter.ts";
import { formatDay } from "../../text/time.ts";
import { BACKLOG_FILE, BACKLOG_STATUSES, isBacklog } from "./backlog.ts";
import { findTask, numberOf } from "./board.ts";
import { FORMAT_VERSION, parseTask, type Task } from "./record.ts";
import { ADDING, ADDING_FILE, archiveFolders, readAllTasks } from "./store.ts";
import { changeBoard, MAX_NAME_LENGTH } from "./write.ts";

const MAX_TITLE_LENGTH = 300;
const MAX_BODY_LENGTH = 200_000;
const MAX_SLUG_LENGTH = 40;
const ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const RANDOM_ID_LENGTH = 6;

export interface TaskDraft {
  title: string;
  /** What other drafts of the same plan call it. */
  name?: string;
  body?: string;
  scope?: string;
  agent?: string;
  approval: boolean;
  changes?: string;
  accept: readonly string[];
  /** The name or title of another draft, or anything that `findTask` accepts. */
  dependsOn: readonly string[];
}

/** Gives the ids that follow the highest on the board or in its archive. */
function idMaker(folder: string): (offset: number) => string {
  const names = [folder, ...archiveFolders(folder)].flatMap((each) => listNames(each));
  if (isBacklog(folder)) {
    const matches = names.map((name) => BACKLOG_FILE.exec(name)).filter((match) => match !== null);
    const [, prefix = "task", number = "0"] =
      matches.sort((a, b) => parseInt(b[2] ?? "", 10) - parseInt(a[2] ?? "", 10))[0] ?? [];
    return (offset) => `${prefix}-${parseInt(number, 10) + offset + 1}`;
  }
  const highest = names.reduce((most, name) => Math.max(most, (/^task-/i.test(name) && numberOf(name)) || 0), 0);
  // The number keeps the board in order, and the random part tells apart two clones that reach the same number.
  return (offset) => {
    const bytes = crypto.getRandomValues(new Uint8Array(RANDOM_ID_LENGTH));
    const random = Array.from(bytes, (byte) => ID_ALPHABET[byte % ID_ALPHABET.length]).join("");
    return `task-${String(highest + offset + 1).padStart(2, "0")}-${random}`;
  };
}

function fileName(id: string, title: string, separator: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words ? `${id}${separator}${words.join("-").slice(0, MAX_SLUG_LENGTH).replace(/-$/, "")}.md` : `${id}.md`;
}

/** For each draft, the other drafts that it needs, by their place, and the ids of the tasks that it needs. */
function dependenciesOf(drafts: readonly TaskDraft[], ctx: Context): (number | string)[][] {
  const plain = (name: string | undefined): string | undefined => name?.trim().toLowerCase();
  let board: readonly Task[] | undefined;
  const resolve = (typed: string): number | string => {
    const isMeant = ({ name, title }: TaskDraft): boolean => [plain(name), plain(title)].includes(plain(typed));
    const [place, twin] = drafts.length > 1 ? drafts.flatMap((draft, at) => (isMeant(draft) ? [at] : [])) : [];
    if (twin !== undefined)
      throw new Failure(`"${typed}" fits several tasks of the plan`, { hint: "Give each a `name` of its own." });
    if (place !== undefined) return place;
    board ??= readAllTasks(ctx);
    return findTask(board, typed).id;
  };
  const all = drafts.map(({ dependsOn }) => [...new Set(dependsOn.map(resolve))]);
  const left = new Set(all.keys());
  for (let size = -1; size !== left.size; ) {
    size = left.size;
    for (const place of left) if (!all[place]?.some((other) => left.has(other as number))) left.delete(place);
  }
  if (left.size === 0) return all;
  throw new Failure(
    `the plan has a dependency cycle, which holds up its tasks ${[...left].map((at) => at + 1).join(", ")}`,
    {
      hint: "Take one link out of `depends_on`.",
    },
  );
}

function bodyOf({ body = "", accept }: TaskDraft, ctx: Context): string {
  const items = accept.map((item) => `- [ ] ${storableLine(item, "acceptance item", MAX_BODY_LENGTH, ctx)}`);
  const parts = [body.trimEnd(), items.length > 0 && `## Acceptance Criteria\n\n${items.join("\n")}`];
  return storableText(parts.filter(Boolean).join("\n\n"), "body", MAX_BODY_LENGTH, ctx);
}

function taskFile(draft: TaskDraft, id: string, dependencies: string[], folder: string, ctx: Context) {
  const word = (text: string | undefined, field: string): string | undefined =>
    text === undefined ? undefined : storableLine(text, field, MAX_NAME_LENGTH, ctx);
  const title = storableLine(draft.title, "title", MAX_TITLE_LENGTH, ctx);
  const [body, day, isForeign] = [bodyOf(draft, ctx), formatDay(ctx.now(), ctx.zone), isBacklog(folder)];
  const fields = {
    id,
    title,
    status: isForeign ? BACKLOG_STATUSES.open : "open",
    scope: word(draft.scope ?? "medium", "scope")?.toLowerCase(),
    [isForeign ? "dependencies" : "depends_on"]: dependencies,
    agent: word(draft.agent, "agent name"),
    approval: draft.approval || undefined,
    changes: word(draft.changes, "value of `changes`"),
    ...(isForeign ? { created_date: day } : { claimed_by: null, opened: day, closed: null }),
    perseus_format: FORMAT_VERSION,
  };
  const text = formatFrontmatter(fields, `# ${title}\n${body && `\n${body}\n`}`);
  return { name: fileName(id, title, isForeign ? " - " : "-"), text };
}

/** Adds all or none, even through a kill. */
export function addTasks(drafts: readonly TaskDraft[], ctx: Context): Task[] {
  const dependencies = dependenciesOf(drafts, ctx);
  return changeBoard(ctx, (folder) => {
    const nextId = idMaker(folder);
    const ids = drafts.map((_, place) => nextId(place));
    const files = drafts.map((draft, place) => {
      const needed = (dependencies[place] ?? []).map((each) => (typeof each === "number" ? ids[each] : each) as string);
      return taskFile(draft, ids[place] as string, needed, folder, ctx);
    });
    const marker = join(folder, ADDING_FILE);
    if (files.length > 1) ADDING.write(marker, { files: files.map(({ name }) => name) }, { private: false });
    const tasks = files.map(({ name, text }) => {
      const path = join(folder, name);
      if (createFile(path, text)) return parseTask(text, path);
      throw new Failure(`${path} appeared just now`, { hint: "Try again." });
    });
    if (files.length > 1) removeFile(marker);
    return tasks;
  });
}
