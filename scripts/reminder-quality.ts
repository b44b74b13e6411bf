// Measures which notes a prompt brings up, and chooses the fit from which they do.
// usage: bun scripts/reminder-quality.ts [--write]
// `--write` stores the direction of need anew. Use it after a change to the projects or to the encoder.
// Each file in test/fixtures/reminders is a project. A note is `key: text`. A prompt is `> text | needed | also fair`,
// with commas between keys, and concerns no note if it needs none. `\n` and `\t` in its text are a line end and a tab.
// The projects in its folder held-back are only scored. Choose nothing by them, or their figure will flatter too.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../src/core/context.ts";
import { ENOUGH, type FittedNote, needOf, rankByFit, worthMentioning } from "../src/memory/notes/reminders.ts";
import { readVault } from "../src/memory/notes/view.ts";
import { FEATURES } from "../src/registry.ts";
import { DIMENSIONS } from "../src/search/encoder/layout.ts";
import { encode, type Vector, vectorAlong } from "../src/search/meaning.ts";
import { ROOT, Sandbox } from "../test/support/sandbox.ts";

const FOLDER = join(ROOT, "test/fixtures/reminders");
const HELD_BACK = join(FOLDER, "held-back");
const DIRECTION_FILE = join(ROOT, "src/memory/notes/need-direction.json");
/** As a new user has. */
const FEW_NOTES = 3;
const MIN_PRECISION = 0.8;
const MAX_NOISE = 0.08;
/** Falling, so that a tie goes to the quieter one. */
const THRESHOLDS = Array.from({ length: 200 }, (_, step) => (200 - step) / 200);

interface Prompt {
  needed: string[];
  fair: string[];
  vector: Vector;
  need: number;
  ranked: FittedNote[];
}

type Outcome = Prompt & { brought: string[] };

/** Each note's text by its key. */
type Notes = Map<string, string>;

function projectFiles(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".txt"))
    .sort();
}

function notesIn(project: string): Notes {
  return new Map(Array.from(project.matchAll(/^(\w+): (.*)/gm), ([, key, note]) => [key, note]));
}

/** A project's prompts against a vault of these notes alone. */
async function rankProject(project: string, notes: Notes): Promise<Prompt[]> {
  const box = new Sandbox();
  try {
    for (const [key, note] of notes) box.write({ [`~/.perseus/memory/vault/${key}.md`]: `${note}\n` });
    await box.perseus(["vault", "reindex"]);
    const streams = { stdout: console.log, stderr: console.error, readStdin: () => new Uint8Array() };
    const ctx = new Context({ cwd: box.cwd, env: box.env, isTerminal: () => false, ...streams }, FEATURES);
    return Array.from(project.matchAll(/^> (.*)/gm), ([, line]) => {
      const [typed, ...labels] = line.replaceAll("\\n", "\n").replaceAll("\\t", "\t").split("|");
      const [needed = [], also = []] = labels.map((keys) => keys.split(/\W+/).filter((key) => notes.has(key)));
      const prompt = typed.trim();
      const ranked = readVault(ctx, (view) => rankByFit(prompt, view, ctx)) ?? [];
      const vector = encode(prompt);
      return { needed, fair: [...needed, ...also], vector, need: needOf(vector), ranked };
    });
  } finally {
    box.remove();
  }
}

function byNeed<T extends Prompt>(prompts: T[]): { needing: T[]; quiet: T[] } {
  const { needing = [], quiet = [] } = Object.groupBy(prompts, ({ needed }) => (needed.length ? "needing" : "quiet"));
  return { needing, quiet };
}

/** From the mean of the prompts that need no note to the mean of those that do. */
function directionOfNeed(prompts: Prompt[]): Vector {
  const { needing, quiet } = byNeed(prompts.filter(({ vector }) => vector.length > 0));
  const mean = (group: Prompt[], at: number) => group.reduce((sum, { vector }) => sum + vector[at], 0) / group.length;
  return vectorAlong(Float32Array.from({ length: DIMENSIONS }, (_, at) => mean(needing, at) - mean(quiet, at)));
}

function asTaughtBy(others: Prompt[][], prompts: Prompt[]): Prompt[] {
  const direction = directionOfNeed(others.flat());
  return prompts.map((prompt) => ({ ...prompt, need: needOf(prompt.vector, direction) }));
}

/** Each project's prompts with the need that the other projects give them, as a user's prompts are new to it too. */
function asUnseen(projects: Prompt[][]): Prompt[][] {
  return projects.map((own, at) => asTaughtBy(projects.toSpliced(at, 1), own));
}

function outcomesAt(threshold: number, prompts: Prompt[]): Outcome[] {
  return prompts.map((prompt) => ({
    ...prompt,
    brought: worthMentioning(prompt.ranked, prompt.need, threshold).map(({ entry }) => entry.id),
  }));
}

function score(outcomes: Outcome[]): { recall: number; precision: number; noise: number } {
  const share = (facts: boolean[]) => facts.filter(Boolean).length / (facts.length || 1);
  const { needing, quiet } = byNeed(outcomes);
  return {
    recall: share(needing.map(({ needed, brought }) => brought.some((key) => needed.includes(key)))),
    precision: share(outcomes.flatMap(({ fair, brought }) => brought.map((key) => fair.includes(key)))),
    noise: share(quiet.map(({ brought }) => brought.length > 0)),
  };
}

/** The one with the best recall, of those with enough precision and little enough noise. */
function bestThreshold(prompts: Prompt[]): number {
  const allowed = THRESHOLDS.map((threshold) => ({ threshold, ...score(outcomesAt(threshold, prompts)) })).filter(
    ({ precision, noise }) => precision >= MIN_PRECISION && noise <= MAX_NOISE,
  );
  return allowed.sort((a, b) => b.recall - a.recall)[0]?.threshold ?? Infinity;
}

function report(name: string, outcomes: Outcome[]): void {
  const figures = Object.entries(score(outcomes)).map(([measure, value]) => `${measure} ${value.toFixed(3)}`);
  console.log(`${name}: ${figures.join(", ")} (${outcomes.length} prompts)`);
}

const names = projectFiles(FOLDER);
const texts = names.map((name) => readFileSync(join(FOLDER, name), "utf8"));
const projects: Prompt[][] = [];
for (const text of texts) projects.push(await rankProject(text, notesIn(text)));
if (process.argv.includes("--write")) {
  writeFileSync(DIRECTION_FILE, `${JSON.stringify([...directionOfNeed(projects.flat())])}\n`);
}

const unseen = asUnseen(projects);
for (const [at, name] of names.entries()) report(name, outcomesAt(ENOUGH, unseen[at]));
const best = bestThreshold(unseen.flat());
report(`all, at the threshold in use, ${ENOUGH}`, outcomesAt(ENOUGH, unseen.flat()));
report(`all, at the best threshold, ${best}`, outcomesAt(best, unseen.flat()));
report(
  "each project at the best threshold for the others",
  unseen.flatMap((own, at) => outcomesAt(bestThreshold(asUnseen(projects.toSpliced(at, 1)).flat()), own)),
);
report("all, with the stored direction, which has seen them", outcomesAt(ENOUGH, projects.flat()));

const amongFew: Prompt[] = [];
for (const [at, text] of texts.entries()) {
  for (const notes = [...notesIn(text)]; notes.length > 0; ) {
    const prompts = await rankProject(text, new Map(notes.splice(0, FEW_NOTES)));
    amongFew.push(...asTaughtBy(projects.toSpliced(at, 1), prompts));
  }
}
report(`in vaults of ${FEW_NOTES} notes`, outcomesAt(ENOUGH, amongFew));

const heldBack: Prompt[] = [];
for (const name of projectFiles(HELD_BACK)) {
  const text = readFileSync(join(HELD_BACK, name), "utf8");
  heldBack.push(...(await rankProject(text, notesIn(text))));
}
report("held back, with the threshold and the direction in use", outcomesAt(ENOUGH, heldBack));
