import { basename } from "node:path";
import type { Context } from "../../core/context.ts";
import { cosineOf, dot, encode } from "../../search/meaning.ts";
import { rank } from "../../search/ranker.ts";
import { prepareCatalogue } from "../../search/ranker-catalogue.ts";
import { CLOSE, relevance } from "../../search/relevance.ts";
import { storedVectors, type VectorSource } from "../../search/vector-store.ts";
import { countWords, wordFinder } from "../../search/words.ts";
import { chooseModel, embed } from "../../services/models/store.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { oneLine } from "../../text/markdown.ts";
import { fromInert } from "../../text/obsidian.ts";
import { headFields } from "./note-head.ts";
import { paced } from "./pace.ts";
import { ARCHIVE } from "./settings.ts";
import { readNote } from "./store.ts";
import { type Vault, vaultPath } from "./vault.ts";

const MAX_BATCH = 500;
const OPENING_LENGTH = 1500;
const PASSAGE_LENGTH = 300;
const MAX_QUERY_WORDS = 12;
const SNIPPET_LENGTH = 200;
const SCAFFOLDING = /^(?:<!-- .*|### (?:User|Assistant|Tool)\b.*|## Messages|# .*|(?:> ?)+)/gm;

/** The little of a note that is ranked. */
interface Sample {
  note: string;
  title: string;
  opening: string;
  /** Around the first use of each of the query's words, however deep it lies. */
  passages: string[];
}

export interface RankedNote {
  note: string;
  score: number;
  snippet: string;
}

/** Copies a text, since a slice of a note would keep the whole note in memory. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

function sample(path: string, words: readonly string[], vault: Vault, ctx: Context): Sample {
  const text = readNote(path, ctx) ?? "";
  const body = ctx.redact(fromInert((splitFrontmatter(text)?.body ?? text).replace(SCAFFOLDING, ""))).trim();
  const lower = body.toLowerCase();
  const passages = words
    .map((word) => wordFinder(word)(lower))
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

function meaningText({ title, opening }: Sample): string {
  return `${title}\n${opening}`;
}

function builtInScores(samples: readonly Sample[], query: string, source: VectorSource): number[] {
  const documents = samples.map(({ title, opening, passages }) => [
    { text: title, weight: 2 },
    { text: opening, weight: 0.5 },
    { text: passages.join("\n"), weight: 1 },
  ]);
  const scores = samples.map(() => 0);
  // Best by words first, so that those are encoded first.
  const matches = rank(prepareCatalogue(documents), query);
  const wanted = encode(query);
  const texts = matches.map(({ document }) => meaningText(samples[document] as Sample));
  const vectors = wanted.length > 0 ? source(texts) : [];
  matches.forEach(({ document, lexical }, place) => {
    const score = relevance(lexical, cosineOf(wanted, vectors[place]));
    if (score >= CLOSE || lexical > 0) scores[document] = score;
  });
  return scores;
}

async function modelScores(samples: readonly Sample[], query: string, model: string, ctx: Context): Promise<number[]> {
  const texts = samples.map(meaningText);
  const [wanted = new Float32Array(), ...vectors] = await embed(chooseModel({ model }, ctx), [query, ...texts], ctx);
  const wantedSquare = dot(wanted, wanted);
  return vectors.map((vector) => dot(wanted, vector) / (Math.sqrt(wantedSquare * dot(vector, vector)) || 1));
}

/** Spreads notes evenly over batches, so that a word is about as common in each and scores compare across them. */
function batchesOf(paths: readonly string[]): string[][] {
  const count = Math.ceil(paths.length / MAX_BATCH);
  return [...Map.groupBy(paths, (_, index) => index % count).values()];
}

/** Works out every note's meaning ahead of a digest, which does only a few. */
export function encodeNotes(paths: readonly string[], vault: Vault, ctx: Context): void {
  const vectors = storedVectors(ctx, "all");
  for (const batch of batchesOf(paths)) vectors(batch.map((path) => meaningText(sample(path, [], vault, ctx))));
}

/** Best first. One batch is held at a time, so a larger vault takes no more memory. */
export async function bestNotes(
  paths: readonly string[],
  query: string,
  limit: number,
  vault: Vault,
  ctx: Context,
): Promise<RankedNote[]> {
  const words = [...countWords(query).keys()].slice(0, MAX_QUERY_WORDS);
  const model = ctx.setting(ARCHIVE.embedModel);
  const vectors = storedVectors(ctx, "call");
  const batches = batchesOf(paths);
  const lastOfBatch = new Set(batches.map((batch) => batch.at(-1)));
  let samples: Sample[] = [];
  let best: RankedNote[] = [];
  for (const path of paced(batches.flat(), "Ranking notes", ctx)) {
    samples.push(sample(path, words, vault, ctx));
    if (!lastOfBatch.has(path)) continue;
    const scores = model ? await modelScores(samples, query, model, ctx) : builtInScores(samples, query, vectors);
    const scored = samples.map(({ note, opening, passages }, index) => ({
      note,
      score: scores[index] ?? 0,
      snippet: passages[0] ?? opening,
    }));
    best = [...best, ...scored.filter(({ score }) => score > 0)].sort((a, b) => b.score - a.score).slice(0, limit);
    samples = [];
    Bun.gc(true);
  }
  return best.map(({ note, score, snippet }) => ({
    note,
    score: +score.toFixed(3),
    snippet: oneLine(snippet, SNIPPET_LENGTH),
  }));
}
