import { dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { VERSION } from "../../core/version.ts";
import { isOwn, labelsSignature, readLabelled } from "../../memory/suggestion-log/store.ts";
import {
  backlogOf,
  type Example,
  type Field,
  prepareCatalogue,
  teach,
  withMeanings,
} from "../../search/ranker-catalogue.ts";
import { type Effort, storedVectors, type VectorSource } from "../../search/vector-store.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { exists, fileFacts, listNames, readBytes } from "../../system/files.ts";
import { removeFile, sweepTemporaries, writeFile } from "../../system/writes.ts";
import { type CatalogueEntry, surveyCatalogue } from "../catalogue/store.ts";
import { EntryList } from "./entry-list.ts";
import { type Index, packIndex, type TrainedCatalogue, unpackIndex } from "./index-file.ts";
import { lessonsFrom } from "./lessons.ts";

const MAX_INDEX_BYTES = 512 * 1024 * 1024;
const MAX_INDEXES = 32;
const SUFFIX = ".index";
const EXAMPLES_PER_STEP = 2500;
const CATEGORY_WEIGHT = 0.5;

function documentOf({ name, description, tags, category }: CatalogueEntry): Field[] {
  return [
    { text: [name, description, ...tags].join(" "), weight: 1 },
    { text: category, weight: CATEGORY_WEIGHT },
  ];
}

/** What the encoder reads of an entry. */
function meaningText({ name, description, tags }: CatalogueEntry): string {
  return [`${name.replace(/[-_]/g, " ")}:`, description, ...tags].join(" ");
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
  for (let start = known?.examples ?? 0; start < examples.length; start += EXAMPLES_PER_STEP) {
    // Left to itself, the collector lets a long rebuild's garbage pile up.
    if (examples.length - start > EXAMPLES_PER_STEP) Bun.gc(true);
    catalogue = teach(catalogue, examples.slice(start, start + EXAMPLES_PER_STEP));
  }
  catalogue = withMeanings(catalogue, [...entries.map(meaningText), ...examples.map(({ text }) => text)], vectors);
  return { catalogue, examples: examples.length, digest: digestOf(examples.length) };
}

/** Each workspace has an index, and worktrees come and go, so only the newest are kept. */
function keep(index: Index, path: string): void {
  writeFile(path, packIndex(index), { private: true, disposable: true });
  const folder = dirname(path);
  const names = listNames(folder);
  sweepTemporaries(folder, names);
  const newestFirst = names
    .filter((name) => name.endsWith(SUFFIX))
    .map((name) => ({ name, written: fileFacts(join(folder, name))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.written - a.written);
  for (const { name } of newestFirst.slice(MAX_INDEXES)) removeFile(join(folder, name));
}

function indexPath(ctx: Context): string {
  return join(ctx.setting(CORE.cacheDir), "suggest", ctx.identity.key + SUFFIX);
}

function masked(entry: CatalogueEntry, ctx: Context): CatalogueEntry {
  return { ...entry, description: ctx.redact(entry.description), tags: entry.tags.map((tag) => ctx.redact(tag)) };
}

/** A hook takes its small step only for the entries themselves: for the lessons it would have to read the whole log. */
function hasBacklog({ taught }: Index, effort: Effort): boolean {
  return taught.some(({ catalogue }) => backlogOf(catalogue) > (effort === "hook" ? catalogue.verdicts.length : 0));
}

/** The index of the catalogue and the labels as they are now. The stored one is used as far as it still holds. */
export function currentIndex(ctx: Context, effort: Effort): Index {
  const survey = surveyCatalogue(ctx);
  const ofFiles = `${VERSION} ${survey.signature} `;
  const signature = ofFiles + labelsSignature(ctx);
  const path = indexPath(ctx);
  const stored = exists(path)
    ? warnOnFailure(ctx, () => unpackIndex(readBytes(path, MAX_INDEX_BYTES)), "the stored index is not used: ")
    : undefined;
  if (stored?.signature === signature && !hasBacklog(stored, effort)) return stored;

  const list = stored?.signature.startsWith(ofFiles)
    ? stored.entries
    : EntryList.of(survey.entries().map((entry) => masked(entry, ctx)));
  const entries = list.all();
  const labelled = warnOnFailure(ctx, () => readLabelled(ctx), "nothing is learnt from the log: ");
  const lessons = lessonsFrom(labelled ?? [], entries, (entry) => isOwn(entry, ctx));
  const firm = lessons.filter((lesson) => lesson.firm);
  const lessonSets = firm.length < lessons.length ? [firm, lessons] : [firm];
  const vectors = storedVectors(ctx, effort);
  const taught = lessonSets.map((set) => trainOn(entries, set, stored?.taught ?? [], vectors));
  const index = { signature, entries: list, taught };
  if (labelled && entries.length > 0) warnOnFailure(ctx, () => keep(index, path), "the index is not kept: ");
  return index;
}

/** Learns a label when it is given, so that the next suggestion, which a prompt may wait for, need not. */
export function followLabel(ctx: Context): void {
  if (exists(indexPath(ctx))) currentIndex(ctx, "call");
}

export function catchUp(ctx: Context): void {
  currentIndex(ctx, "all");
}
