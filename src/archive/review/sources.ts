import { basename, dirname, isAbsolute, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isMap, StoredJson } from "../../core/stored-json.ts";
import { withProgress } from "../../core/terminal.ts";
import { VERSION } from "../../core/version.ts";
import { findWorkspace, PERSEUS_FOLDER, workspaceHash } from "../../core/workspace.ts";
import { mentionsOfAllProjects } from "../../memory/candidates/checklist-link.ts";
import { findSecret, type Secret } from "../../memory/candidates/sensitive.ts";
import { lastingStatements } from "../../memory/candidates/statements.ts";
import { listCheckpoints } from "../../memory/checkpoints/store.ts";
import { DECISION, decisionLines } from "../../memory/narrative/entries.ts";
import { storedVectors, type VectorSource } from "../../search/vector-store.ts";
import { exists, fileFacts, realPath } from "../../system/files.ts";
import { codeSpan, oneLine, plural } from "../../text/markdown.ts";
import { wikilink } from "../../text/obsidian.ts";
import { formatDay, UTC } from "../../text/time.ts";
import { personTurnsIn } from "../export/store.ts";
import { listNotes, MAX_NOTE_BYTES, readVaultFile, type Vault, vaultPath } from "../export/vault.ts";
import { concernsProject } from "./scope.ts";
import { type DatedFact, parseEntries, parseExplicit } from "./supermemory.ts";

const MAX_FACT_LENGTH = 2000;
const CACHE = new StoredJson<{ notes: NoteCache }>({
  version: { schema: `3 ${VERSION}` },
  shape: { notes: isMap },
  maxBytes: MAX_NOTE_BYTES,
});
const SUPERMEMORY = [
  ["Supermemory-All-Memory-Entries.md", parseEntries],
  ["Supermemory-Explicit-Memories.md", parseExplicit],
] as const;

/** One place in which a fact was stated. */
export interface Sighting extends DatedFact {
  /** Markdown that leads there. */
  link: string;
  /** For a turn in a daily note, its link target. */
  target?: string;
  /** The conversation in which it was said, if the queue can read that for itself. */
  session?: string;
  /** The folder that it was stated in, when the statement is about that project. */
  project?: string;
  /** With this, `text` is empty. */
  secret?: Secret;
}

/** `folder` is where the fact was stated, since that project's masking rules count too. */
function screened(sighting: Sighting, folder: string | undefined, ctx: Context): Sighting {
  const secret = sighting.secret ?? findSecret(sighting.text, ctx.redactorFor(folder));
  return secret ? { ...sighting, text: "", secret } : sighting;
}

/** Gives the project that a folder lies in, looking each folder up once. One that is gone stands for itself. */
function projectFinder(ctx: Context): (folder: string | undefined) => string | undefined {
  const known = new Map<string, string | undefined>();
  const find = (folder: string): string | undefined => {
    const root = findWorkspace(folder, ctx.home, ctx.stateDir);
    const isProject = !exists(root) || exists(join(root, ".git")) || exists(join(root, PERSEUS_FOLDER));
    return isProject && root !== realPath(ctx.home) && root !== dirname(root) ? root : undefined;
  };
  return (folder) => {
    if (!folder || !isAbsolute(folder)) return undefined;
    if (!known.has(folder)) known.set(folder, find(folder));
    return known.get(folder);
  };
}

function fromSupermemory(vault: Vault, ctx: Context): Sighting[] {
  return SUPERMEMORY.flatMap(([name, parse]) => {
    const path = join(vault.review, name);
    const text = readVaultFile(path);
    const link = wikilink(vaultPath(vault, path));
    const facts = parse(text);
    const fitting = facts.filter((fact) => fact.text.length <= MAX_FACT_LENGTH);
    const skipped = facts.length - fitting.length;
    if (skipped > 0)
      ctx.warn(`${path}: skipped ${plural(skipped, "fact")} over ${MAX_FACT_LENGTH} characters. Shorten or split.`);
    if (facts.length === 0 && /^[ \t]*- /m.test(text))
      ctx.warn(`${path}: no fact has a date. Write dates as 2026-05-18.`);
    return fitting.map((fact) => ({ ...fact, link }));
  });
}

function fromCheckpoints(projectOf: ReturnType<typeof projectFinder>, ctx: Context): Sighting[] {
  return listCheckpoints(ctx, { scope: "all" }).flatMap(({ id, notes, automatic, written, workspace }) => {
    if (automatic || !notes) return [];
    const group = formatDay(written, UTC);
    return decisionLines(notes, group)
      .map((line) => line.replace(DECISION, ""))
      .filter((text) => !text.endsWith("?") && text.includes(" "))
      .map((text) => ({ text, group, link: `checkpoint ${codeSpan(id)}`, project: projectOf(workspace) }))
      .map((sighting) => screened(sighting, workspace, ctx));
  });
}

type NoteCache = Record<string, { stamp: string; found: (Sighting & { folder: string })[] }>;

function statedIn(path: string, vault: Vault, vectors: VectorSource, ctx: Context): NoteCache[string]["found"] {
  return personTurnsIn(path, vault, ctx).flatMap(({ text, date, target, folder, session }) =>
    lastingStatements(text, vectors).map((statement) => {
      const link = wikilink(target, oneLine(basename(path, ".md"), 80));
      return {
        ...screened({ text: statement, group: date || "Undated", link, target }, folder, ctx),
        folder,
        ...(folder && { session }),
      };
    }),
  );
}

/** A note is read again only when it has changed. */
function fromDailyNotes(vault: Vault, ctx: Context): NoteCache[string]["found"] {
  const cachePath = join(ctx.stateDir, "cache", `statements-${workspaceHash(vault.root)}.json`);
  const before = CACHE.read(cachePath)?.notes ?? {};
  const notes: NoteCache = {};
  const paths = listNotes(vault.daily).notes;
  const vectors = storedVectors(ctx, "all");
  let isChanged = Object.keys(before).length !== paths.length;
  for (const path of withProgress(paths, "Reading daily notes", ctx.host)) {
    const facts = fileFacts(path);
    const stamp = `${facts?.size} ${facts?.mtimeMs} ${facts?.ctimeMs}`;
    const known = before[path];
    isChanged ||= known?.stamp !== stamp;
    notes[path] = known?.stamp === stamp ? known : { stamp, found: statedIn(path, vault, vectors, ctx) };
  }
  if (isChanged && !ctx.leavesNoTrace) CACHE.write(cachePath, { notes });
  return Object.values(notes).flatMap(({ found }) => found);
}

/** What the queue has gathered, and no daily note gives. */
function fromQueue(exported: readonly Sighting[], ctx: Context): NoteCache[string]["found"] {
  const known = new Set(exported.map(({ session, text }) => `${session} ${text}`));
  const withSecrets = new Set(exported.flatMap(({ session, secret }) => (secret ? [session] : [])));
  return mentionsOfAllProjects(ctx)
    .filter(({ session, text }) => !known.has(`${session} ${text}`))
    .filter(({ session, text }) => !(withSecrets.has(session) && findSecret(text, (same) => same)))
    .map(({ text, time, assistant, session, folder = "" }) => {
      const link = `${assistant} conversation ${codeSpan(session)}`;
      return { text, group: formatDay(time, ctx.zone), link, session, folder };
    });
}

/** In the order that decides which wording of a repeated fact is kept. */
export function gatherSightings(vault: Vault, ctx: Context): Sighting[] {
  const projectOf = projectFinder(ctx);
  const exported = fromDailyNotes(vault, ctx);
  const stated = [...exported, ...fromQueue(exported, ctx)].map(({ folder, ...sighting }) => {
    const project = projectOf(folder);
    const isAboutProject = project && concernsProject(sighting.text, basename(project));
    return screened(isAboutProject ? { ...sighting, project } : sighting, folder, ctx);
  });
  return [
    ...fromSupermemory(vault, ctx).map((sighting) => screened(sighting, undefined, ctx)),
    ...fromCheckpoints(projectOf, ctx),
    ...stated,
  ];
}
