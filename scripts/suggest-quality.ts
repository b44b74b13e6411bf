// Measures the catalogue ranker and the cuts of `suggest` on query-to-tool sets, which are not part of the project.
// usage: bun scripts/suggest-quality.ts FOLDER…
// Each FOLDER is one set, in files of one JSON object a line:
//   catalogue.jsonl  {"name": "tar", "description": "Archiving utility"}, and optionally a skill's "body"
//   queries.jsonl    {"text": "unpack this", "right": ["tar"]}; an empty `right` marks an off-topic task
//   accepted.jsonl   optional, like the queries: the tasks that are taught
import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { encode } from "../src/search/meaning.ts";
import {
  type Catalogue,
  prepareCatalogue,
  teach,
  withMeanings,
  withOccasions,
} from "../src/search/ranker-catalogue.ts";
import { occasionsIn } from "../src/skills/catalogue/occasions.ts";
import { documentOf, matchesFor, meaningText } from "../src/skills/suggest/matching.ts";
import { type Factors, shortlist, starsOf } from "../src/skills/suggest/score.ts";

const DEPTH = 5;
const OTHER_FACTORS = { availability: 1, freshness: 1, service_health: 1, complexity: 1, recent_success: 1, cost: 1 };

interface Task {
  text: string;
  /** Indexes into the catalogue. */
  right: number[];
}

/** A figure is NaN when the set has no task that it applies to. */
type Figures = Record<string, number>;

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

function readLines<T>(path: string, read: (record: Record<string, unknown>) => T): T[] {
  if (!existsSync(path)) fail(`${path} is missing. The top of this script describes the format.`);
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line, index) => {
      try {
        return line.trim() === "" ? [] : [read(JSON.parse(line.trim()))];
      } catch (error) {
        return fail(`${path}:${index + 1}: ${(error as Error).message}`);
      }
    });
}

function readTasks(path: string, names: unknown[]): Task[] {
  return readLines(path, ({ text, right }) => {
    if (typeof text !== "string" || !Array.isArray(right)) throw new Error('a task needs "text" and a list "right"');
    const unknown = right.find((name) => !names.includes(name));
    if (unknown !== undefined) throw new Error(`"${unknown}" is not in catalogue.jsonl`);
    return { text, right: right.map((name) => names.indexOf(name)) };
  });
}

function mean(values: (number | boolean)[]): number {
  return values.reduce((sum: number, value) => sum + Number(value), 0) / values.length;
}

function ndcg(found: number[], right: number[]): number {
  const gain = (documents: number[]) =>
    documents.slice(0, DEPTH).reduce((sum, one, place) => sum + Number(right.includes(one)) / Math.log2(place + 2), 0);
  return gain(found) / gain(right);
}

function measure(catalogue: Catalogue, tasks: Task[]): Figures {
  const answers = tasks.map(({ text, right }) => {
    const matches = matchesFor(text, [catalogue]);
    const assess = ({ document, score }: (typeof matches)[number]): { document: number; factors: Factors } => ({
      document,
      factors: { relevance: score, ...OTHER_FACTORS },
    });
    const { shown } = shortlist(matches, assess, DEPTH);
    const [ranked, listed] = [matches, shown].map((list) => list.map(({ document }) => document));
    const stars = shown[0] ? starsOf(shown[0].factors) : 0;
    return { right, ranked, listed, stars, hit: right.includes(listed[0]) };
  });
  const onTopic = answers.filter(({ right }) => right.length > 0);
  const offTopic = answers.filter(({ right }) => right.length === 0);
  return {
    "nDCG@5, no cuts": mean(onTopic.map(({ ranked, right }) => ndcg(ranked, right))),
    "nDCG@5": mean(onTopic.map(({ listed, right }) => ndcg(listed, right))),
    "Right first": mean(onTopic.map(({ hit }) => hit)),
    "Three stars": mean(onTopic.map(({ stars }) => stars === 3)),
    "Three stars, right": mean(onTopic.filter(({ stars }) => stars === 3).map(({ hit }) => hit)),
    "Off-topic, nothing listed": mean(offTopic.map(({ stars }) => stars === 0)),
    "Off-topic, fallback": mean(offTopic.map(({ stars }) => stars < 2)),
  };
}

function measureSet(folder: string): { name: string; untaught: Figures; taught?: Figures } {
  const entries = readLines(join(folder, "catalogue.jsonl"), ({ name, description = "", body = "" }) => {
    if (typeof name !== "string") throw new Error('an entry needs a "name"');
    const occasions = occasionsIn(String(body), (text) => text).join(". ");
    const entry = { name, description: String(description), tags: [], category: "", occasions };
    return { ...entry, text: meaningText(entry) };
  });
  const names = entries.map(({ name }) => name);
  const tasks = readTasks(join(folder, "queries.jsonl"), names);
  const acceptedPath = join(folder, "accepted.jsonl");
  const examples = (existsSync(acceptedPath) ? readTasks(acceptedPath, names) : []).flatMap(({ text, right }) =>
    right.map((document) => ({ document, text, accepted: true })),
  );
  const understood = (known: Catalogue, items: { text: string }[]) =>
    withMeanings(
      known,
      items.map(({ text }) => text),
      (texts) => texts.map(encode),
    );
  const catalogue = withOccasions(
    understood(prepareCatalogue(entries.map(documentOf)), entries),
    entries.map(({ occasions }) => occasions),
    (texts) => texts.map(encode),
  );
  return {
    name: basename(resolve(folder)),
    untaught: measure(catalogue, tasks),
    taught:
      examples.length > 0
        ? measure(understood(teach(catalogue, examples), [...entries, ...examples]), tasks)
        : undefined,
  };
}

function printTable(title: string, rows: [string, Figures][]): void {
  if (rows.length === 0) return;
  const columns = Object.keys(rows[0][1]);
  const means = columns.map((column) => mean(rows.map(([, row]) => row[column]).filter(Number.isFinite)));
  const line = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
  const shown = (value: number) => (Number.isNaN(value) ? "-" : value.toFixed(3));
  line([title, ...columns]);
  line([title, ...columns].map(() => "---"));
  for (const [name, row] of rows) line([name, ...Object.values(row).map(shown)]);
  line(["Mean", ...means.map(shown)]);
  console.log();
}

const folders = process.argv.slice(2);
if (folders.length === 0) fail("usage: bun scripts/suggest-quality.ts FOLDER…");
const sets = folders.map(measureSet);
for (const state of ["untaught", "taught"] as const) {
  printTable(
    state,
    sets.flatMap((set): [string, Figures][] => (set[state] ? [[set.name, set[state]]] : [])),
  );
}
