import type { Context } from "../../core/context.ts";
import { VERSION } from "../../core/version.ts";
import { isOwn, labelsSignature, readLabelled } from "../../memory/suggestion-log/store.ts";
import {
  backlogOf,
  type Example,
  prepareCatalogue,
  teach,
  withMeanings,
  withOccasions,
} from "../../search/ranker-catalogue.ts";
import { type Effort, storedVectors, type VectorSource } from "../../search/vector-store.ts";
import { catchFailure, warnOnFailure } from "../../system/failure.ts";
import { exists, readBytes } from "../../system/files.ts";
import { writeFile } from "../../system/writes.ts";
import { type CatalogueEntry, serverEntries, surveyCatalogue } from "../catalogue/store.ts";
import { cachePath, pruneCache } from "./cache-files.ts";
import { EntryList, type IndexedEntry } from "./entry-list.ts";
import { gatherUses, isLookDue } from "./gather.ts";
import { type Index, packIndex, type TrainedCatalogue, unpackIndex } from "./index-file.ts";
import { lessonsFrom, withUses } from "./lessons.ts";
import { documentOf, meaningText } from "./matching.ts";
import { knownUses, type RequestUse } from "./uses.ts";

const MAX_INDEX_BYTES = 512 * 1024 * 1024;
const EXAMPLES_PER_STEP = 2500;

/** Where each step starts. Left to itself, the collector lets a long rebuild's garbage pile up. */
function* steps(from: number, to: number): Generator<number> {
  for (let start = from; start < to; start += EXAMPLES_PER_STEP) {
    if (to - from > EXAMPLES_PER_STEP) Bun.gc(true);
    yield start;
  }
}

/** Trains a catalogue on the examples, resuming from a stored one that was trained on the first of them. */
function trainOn(
  entries: readonly CatalogueEntry[],
  examples: readonly Example[],
  stored: readonly TrainedCatalogue[],
  vectors: VectorSource,
): TrainedCatalogue {
  const documents = entries.map(documentOf);
  const seed = Bun.hash(VERSION + JSON.stringify(documents));
  const lines = examples.map(({ document, accepted, text }) => `${document} ${accepted} ${text}`);
  const digestOf = (count: number): string => Bun.hash(lines.slice(0, count).join("\0"), seed).toString(16);
  const known = stored.findLast((old) => old.examples <= examples.length && old.digest === digestOf(old.examples));
  let catalogue = known?.catalogue ?? prepareCatalogue(documents);
  for (const start of steps(known?.examples ?? 0, examples.length))
    catalogue = teach(catalogue, examples.slice(start, start + EXAMPLES_PER_STEP));
  const texts = [...entries.map(meaningText), ...examples.map(({ text }) => text)];
  for (const start of steps(catalogue.encoded, texts.length)) {
    if (catalogue.encoded < start) break;
    catalogue = withMeanings(catalogue, texts.slice(0, start + EXAMPLES_PER_STEP), vectors);
  }
  return { catalogue, examples: examples.length, digest: digestOf(examples.length) };
}

function keep(index: Index, ctx: Context): void {
  writeFile(cachePath("index", ctx), packIndex(index), { private: true, disposable: true });
  pruneCache(ctx);
}

function masked(entry: CatalogueEntry, ctx: Context): CatalogueEntry {
  return { ...entry, description: ctx.redact(entry.description), tags: entry.tags.map((tag) => ctx.redact(tag)) };
}

/** Only the bodies of changed files are read. */
function indexed(entries: readonly CatalogueEntry[], earlier: EntryList | undefined, ctx: Context): IndexedEntry[] {
  const stampOf = ({ path, mtime, size }: CatalogueEntry): string => `${mtime} ${size} ${path}`;
  const known = new Map(earlier?.all().map((entry) => [stampOf(entry), entry.occasions]));
  const read = ({ path, size }: CatalogueEntry): string | undefined => {
    const { readOccasions } = require("../catalogue/occasions.ts") as typeof import("../catalogue/occasions.ts");
    return size > 0 ? catchFailure(() => readOccasions(path, size, (text) => ctx.redact(text))) : undefined;
  };
  return entries.map((entry) => ({ ...masked(entry, ctx), occasions: known.get(stampOf(entry)) ?? read(entry) }));
}

/** Without an effort, or when the conversations cannot be taken in, what is known already. */
function currentUses(ctx: Context, effort: Effort | undefined): RequestUse[] {
  const attempt = (read: () => RequestUse[]) => warnOnFailure(ctx, read, "nothing is learnt from conversations: ");
  return (effort && attempt(() => gatherUses(ctx, effort))) ?? attempt(() => knownUses(ctx)) ?? [];
}

/** The index of the catalogue and the labels as they are now. The stored one is used as far as it still holds. */
export function currentIndex(ctx: Context, effort: Effort): Index {
  const survey = surveyCatalogue(ctx);
  const ofFiles = `${VERSION} ${survey.signature} `;
  const ofLabels = `${ofFiles}${labelsSignature(ctx)} `;
  const path = cachePath("index", ctx);
  const stored = exists(path)
    ? warnOnFailure(ctx, () => unpackIndex(readBytes(path, MAX_INDEX_BYTES)), "the stored index is not used: ")
    : undefined;
  // Most hooks leave the servers, the conversations and all vectors but the entries' own to another call.
  const looksAround = effort !== "hook" || (survey.hasFiles && isLookDue(ctx));
  const isEncoded = stored?.taught.every(
    ({ catalogue }) => !backlogOf(catalogue)[looksAround ? "anything" : "documents"],
  );
  if (stored && isEncoded && !looksAround && stored.signature.startsWith(ofLabels)) return stored;

  const servers = serverEntries(ctx).map((entry) => masked(entry, ctx));
  const canLearn = looksAround && (survey.hasFiles || servers.length > 0);
  const uses = currentUses(ctx, canLearn ? effort : undefined);
  const signature = ofLabels + Bun.hash(JSON.stringify([servers, uses])).toString(16);
  if (stored && isEncoded && stored.signature === signature) return stored;

  const entries = [
    ...(stored?.signature.startsWith(ofFiles)
      ? stored.entries.all().filter(({ kind }) => kind !== "mcp")
      : indexed(survey.entries(), stored?.entries, ctx)),
    ...servers,
  ];
  const labelled = warnOnFailure(ctx, () => readLabelled(ctx), "nothing is learnt from the log: ");
  const labels = lessonsFrom(labelled ?? [], entries, (entry) => isOwn(entry, ctx));
  const lessons = withUses(labels, uses, entries);
  const firm = lessons.filter((lesson) => lesson.firm);
  const lessonSets = firm.length < lessons.length ? [firm, lessons] : [firm];
  const vectors = storedVectors(ctx, effort, "skills");
  const occasions = entries.map((entry: IndexedEntry) => entry.occasions ?? "");
  const taught = lessonSets
    .map((set) => trainOn(entries, set, stored?.taught ?? [], vectors))
    .map((trained) => ({ ...trained, catalogue: withOccasions(trained.catalogue, occasions, vectors) }));
  const index = { signature, entries: EntryList.of(entries), taught };
  if (labelled && entries.length > 0) warnOnFailure(ctx, () => keep(index, ctx), "the index is not kept: ");
  return index;
}

/** Learns a label when it is given, so that the next suggestion, which a prompt may wait for, need not. */
export function followLabel(ctx: Context): void {
  if (exists(cachePath("index", ctx))) currentIndex(ctx, "call");
}

export function catchUp(ctx: Context): void {
  currentIndex(ctx, "all");
}
