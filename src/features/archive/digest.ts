import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { startProgress } from "../../core/terminal.ts";
import { FITS, rank } from "../../search/ranker.ts";
import { prepareCatalogue } from "../../search/ranker-catalogue.ts";
import { countWords } from "../../search/word-counts.ts";
import { Failure } from "../../system/failure.ts";
import { fileFacts, isInside } from "../../system/files.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { oneLine, table } from "../../text/markdown.ts";
import { fromInert, inertLine, wikilink } from "../../text/obsidian.ts";
import { formatDay } from "../../text/time.ts";
import { chooseModel, embed } from "../models/store.ts";
import { warnOfConflicts } from "./exported-notes.ts";
import type { digestCommand } from "./feature.ts";
import { headFields } from "./note-head.ts";
import { ARCHIVE } from "./settings.ts";
import { personTurnsIn, readNote } from "./store.ts";
import { type Topic, TopicCounter } from "./topics.ts";
import { listNotes, lockVault, openVault, type Vault, vaultPath } from "./vault.ts";
import { writeBlock } from "./write-block.ts";

const MAX_NOTES = 5000;
const OPENING_LENGTH = 1500;
const PASSAGE_LENGTH = 300;
const MAX_QUERY_WORDS = 12;
const SNIPPET_LENGTH = 200;
const SCAFFOLDING = /^(?:<!-- .*|### (?:User|Assistant|Tool)\b.*|## Messages|# .*|(?:> ?)+)/gm;

/** The little of a note that is ranked, so that a large vault fits in memory. */
interface Sample {
  note: string;
  title: string;
  opening: string;
  /** Around the first use of each of the query's words, however deep it lies. */
  passages: string[];
}

/** Review files are left out because an older vault has secrets there in clear. */
function rankedPaths(vault: Vault, ctx: Context): string[] {
  const { notes, conflicts } = listNotes(vault.root);
  const isRanked = (path: string): boolean => !isInside(vault.digests, path) && !isInside(vault.review, path);
  warnOfConflicts(conflicts.filter(isRanked), ctx);
  const skeleton = [join(vault.root, "Home.md"), join(vault.daily, "README.md")];
  const paths = notes.filter((path) => isRanked(path) && !skeleton.includes(path));
  if (paths.length <= MAX_NOTES) return paths;
  ctx.warn(`only the ${MAX_NOTES} notes that changed last are read, of ${paths.length}.`);
  const dated = paths.map((path) => ({ path, time: fileFacts(path)?.mtimeMs ?? 0 })).sort((a, b) => b.time - a.time);
  return dated.slice(0, MAX_NOTES).map(({ path }) => path);
}

/** A slice would keep its whole note in memory. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

function sample(path: string, words: readonly string[], vault: Vault, ctx: Context): Sample {
  const text = readNote(path, ctx) ?? "";
  const body = ctx.redact(fromInert((splitFrontmatter(text)?.body ?? text).replace(SCAFFOLDING, ""))).trim();
  const lower = body.toLowerCase();
  const passages = words
    .map((word) => lower.indexOf(word))
    .filter((at) => at >= 0)
    .map((at) => {
      const lineStart = body.lastIndexOf("\n", at) + 1;
      const start = at - lineStart < 80 ? lineStart : Math.min(at, body.indexOf(" ", at - 80) + 1 || at);
      return copyOf(body.slice(start, start + PASSAGE_LENGTH));
    });
  const title = headFields(text).title || /^# (.+)/m.exec(text)?.[1] || basename(path, ".md");
  return {
    note: vaultPath(vault, path),
    title: copyOf(ctx.redact(fromInert(title))),
    opening: copyOf(body.slice(0, OPENING_LENGTH)),
    passages: [...new Set(passages)],
  };
}

function builtInScores(samples: readonly Sample[], query: string): number[] {
  const documents = samples.map(({ title, opening, passages }) => [
    { text: title, weight: 2 },
    { text: opening, weight: 0.5 },
    { text: passages.join("\n"), weight: 1 },
  ]);
  const scores = samples.map(() => 0);
  for (const { document, score, lexical } of rank(prepareCatalogue(documents), query)) {
    if (score >= FITS || lexical > 0) scores[document] = score;
  }
  return scores;
}

async function modelScores(samples: readonly Sample[], query: string, model: string, ctx: Context): Promise<number[]> {
  const texts = samples.map(({ title, opening }) => `${title}\n${opening}`);
  const [wanted = new Float32Array(), ...vectors] = await embed(chooseModel({ model }, ctx), [query, ...texts], ctx);
  const dot = (a: Float32Array, b: Float32Array): number => a.reduce((sum, x, i) => sum + x * (b[i] as number), 0);
  const wantedSquare = dot(wanted, wanted);
  return vectors.map((vector) => dot(wanted, vector) / (Math.sqrt(wantedSquare * dot(vector, vector)) || 1));
}

function formatTopics(topics: readonly Topic[]): string {
  if (topics.length === 0) return "## Rising this week\n\nNo topic rose.";
  const rows = topics.map(({ topic, this_week, earlier }) => [topic, String(this_week), String(earlier)]);
  return `## Rising this week\n\n${table(["Topic", "Conversations this week", "In the 4 weeks before"], rows)}`;
}

export async function digest(args: ArgsOf<typeof digestCommand>, ctx: Context): Promise<Report> {
  const vault = openVault(args.vault, ctx);
  const paths = rankedPaths(vault, ctx);
  if (paths.length === 0) {
    throw new Failure(`the vault ${vault.root} has no notes to rank`, { hint: "Run `perseus archive export` first." });
  }
  const progress = startProgress(ctx.host, "Reading notes");
  const counter = new TopicCounter(ctx.now());
  paths.forEach((path, done) => {
    progress.update(done, 2 * paths.length);
    if (isInside(vault.daily, path)) counter.add(personTurnsIn(path, vault, ctx));
  });
  const topics = counter.rising();
  const query = oneLine(ctx.redact(args.query.join(" "))) || topics.map(({ topic }) => topic).join(" ");
  const words = [...countWords(query).keys()].slice(0, MAX_QUERY_WORDS);
  const samples = (query ? paths : []).map((path, done) => {
    progress.update(paths.length + done, 2 * paths.length);
    return sample(path, words, vault, ctx);
  });
  progress.finish();
  const model = ctx.setting(ARCHIVE.embedModel);
  const scores = model && query ? await modelScores(samples, query, model, ctx) : builtInScores(samples, query);
  const notes = samples
    .map(({ note, opening, passages }, index) => ({ note, score: scores[index] ?? 0, snippet: passages[0] ?? opening }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, args.limit)
    .map(({ note, score, snippet }) => ({ note, score: +score.toFixed(3), snippet: oneLine(snippet, SNIPPET_LENGTH) }));
  const rows = notes.map(({ note, score, snippet }) => [score.toFixed(3), wikilink(note), inertLine(snippet)]);
  const ranking = rows.length > 0 ? table(["Score", "Note", "Snippet"], rows) : "No note fits.";
  const content = `${query && `## Query: ${inertLine(query)}\n\n${ranking}\n\n`}${formatTopics(topics)}`;
  const day = formatDay(ctx.now(), ctx.zone);
  const path = join(vault.digests, `${day}.md`);
  lockVault(vault, ctx, () => writeBlock(path, `Trend Digest - ${day}`, content, ctx));
  return {
    data: { path, query, ranked_by: model ?? "built-in", notes, topics },
    text: () => `${content}\n\nWrote ${path}`,
  };
}
