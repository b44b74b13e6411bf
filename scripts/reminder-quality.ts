// Measures which notes a prompt brings up, at the threshold in use and on either side of it.
// usage: bun scripts/reminder-quality.ts [DIR]
// The projects are in test/fixtures/reminders. Choose nothing by those in its folder held-back, or their figure will
// flatter too. Its published.json points at people's own prompts and instructions, with model-made labels. They are
// scored when DIR holds the git directory of each repository as OWNER+NAME/repo.
import { join } from "node:path";
import { Context } from "../src/core/context.ts";
import { ENOUGH, type FittedNote, rankByFit, worthMentioning } from "../src/memory/notes/reminders.ts";
import { readVault } from "../src/memory/notes/view.ts";
import { FEATURES } from "../src/registry.ts";
import PUBLISHED from "../test/fixtures/reminders/published.json";
import { ROOT, Sandbox } from "../test/support/sandbox.ts";
import { publishedInstructions, publishedMessages } from "./build/published.ts";
import { type LabelledPrompt, type Project, projectsIn, withNotes } from "./build/reminder-projects.ts";

const FOLDER = join(ROOT, "test/fixtures/reminders");
/** As a new user has. */
const FEW_NOTES = 3;
const JOINED_PROJECTS = 4;
const THRESHOLDS = [ENOUGH - 0.1, ENOUGH, ENOUGH + 0.1];

interface RankedPrompt extends LabelledPrompt {
  ranked: FittedNote[];
}

/** Each project's prompts against a vault of its notes alone. */
async function rank(projects: Project[]): Promise<RankedPrompt[]> {
  const all: RankedPrompt[] = [];
  for (const { notes, prompts } of projects) {
    const box = new Sandbox();
    try {
      for (const [key, note] of notes) box.write({ [`~/.perseus/memory/vault/${key}.md`]: `${note}\n` });
      await box.perseus(["vault", "reindex"]);
      const streams = { stdout: console.log, stderr: console.error, readStdin: () => new Uint8Array() };
      const ctx = new Context({ cwd: box.cwd, env: box.env, isTerminal: () => false, ...streams }, FEATURES);
      for (const prompt of prompts) {
        all.push({ ...prompt, ranked: readVault(ctx, (view) => rankByFit(prompt.text, view, ctx)) ?? [] });
      }
    } finally {
      box.remove();
    }
  }
  return all;
}

function score(prompts: RankedPrompt[], threshold: number): { recall: number; precision: number; noise: number } {
  const share = (facts: boolean[]) => facts.filter(Boolean).length / (facts.length || 1);
  const outcomes = prompts.map((prompt) => ({
    ...prompt,
    brought: worthMentioning(prompt.ranked, threshold).map(({ entry }) => entry.id),
  }));
  const { needing = [], quiet = [] } = Object.groupBy(outcomes, ({ needed }) => (needed.length ? "needing" : "quiet"));
  return {
    recall: share(needing.map(({ needed, brought }) => brought.some((key) => needed.includes(key)))),
    precision: share(outcomes.flatMap(({ fair, brought }) => brought.map((key) => fair.includes(key)))),
    noise: share(quiet.map(({ brought }) => brought.length > 0)),
  };
}

function report(name: string, prompts: RankedPrompt[], thresholds: number[]): void {
  for (const threshold of thresholds) {
    const figures = Object.entries(score(prompts, threshold)).map(
      ([measure, value]) => `${measure} ${value.toFixed(3)}`,
    );
    console.log(`${name}, from ${threshold.toFixed(2)}: ${figures.join(", ")} (${prompts.length} prompts)`);
  }
}

function inSmallVaults(project: Project): Project[] {
  const groups = Map.groupBy(project.notes, (_, at) => Math.floor(at / FEW_NOTES));
  return Array.from(groups.values(), (notes) => withNotes(project, new Map(notes)));
}

/** The others' notes count as stray, though some would be fair. */
function inOneVault(projects: Project[]): Project {
  const notes = projects.flatMap((project, at) =>
    Array.from(project.notes, ([key, text]) => [key + at, text] as const),
  );
  const prompts = projects.flatMap((project, at) =>
    project.prompts.map(({ text, needed, fair }) => ({
      text,
      needed: needed.map((key) => key + at),
      fair: fair.map((key) => key + at),
    })),
  );
  return { notes: new Map(notes), prompts };
}

/** A note's key is its digest, and a prompt is `digest|needed|also fair`. */
function publishedProject({ notes, prompts, ...publication }: (typeof PUBLISHED)[number], clones: string): Project {
  const texts = new Map([...publishedInstructions(publication, clones), ...publishedMessages(publication, clones)]);
  const textOf = (digest: string): string => {
    if (!texts.has(digest)) throw new Error(`${publication.repository} has no text ${digest}`);
    return texts.get(digest) as string;
  };
  return {
    notes: new Map(notes.split(" ").map((digest) => [digest, textOf(digest)])),
    prompts: prompts.split(" ").map((label) => {
      const [[digest], needed = [], also = []] = label.split("|").map((keys) => keys.match(/\w+/g) ?? []);
      return { text: textOf(digest), needed, fair: [...needed, ...also] };
    }),
  };
}

const [clones] = process.argv.slice(2);
const projects = projectsIn(FOLDER);
report("Tuning", await rank(projects), THRESHOLDS);
report(`Tuning in vaults of ${FEW_NOTES} notes`, await rank(projects.flatMap(inSmallVaults)), THRESHOLDS);
const joined = Array.from(Map.groupBy(projects, (_, at) => Math.floor(at / JOINED_PROJECTS)).values(), inOneVault);
report(`Tuning in vaults of ${JOINED_PROJECTS} projects`, await rank(joined), THRESHOLDS);
if (clones) report("Published", await rank(PUBLISHED.map((labels) => publishedProject(labels, clones))), THRESHOLDS);
report("Held back", await rank(projectsIn(join(FOLDER, "held-back"))), [ENOUGH]);
