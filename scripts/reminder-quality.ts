// Measures which notes a prompt brings up, and chooses the fit from which they do.
// usage: bun scripts/reminder-quality.ts
// Each file in test/fixtures/reminders is a project. A note is `key: text`. A prompt is `> text | needed | also fair`,
// with commas between keys, and concerns no note if it needs none. `\n` and `\t` in its text are a line end and a tab.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../src/core/context.ts";
import { ENOUGH, type FittedNote, rankByFit, worthMentioning } from "../src/memory/notes/reminders.ts";
import { readVault } from "../src/memory/notes/view.ts";
import { FEATURES } from "../src/registry.ts";
import { ROOT, Sandbox } from "../test/support/sandbox.ts";

const FOLDER = join(ROOT, "test/fixtures/reminders");
const MIN_PRECISION = 0.8;
const MAX_NOISE = 0.08;
/** Falling, so that a tie goes to the quieter one. */
const THRESHOLDS = Array.from({ length: 200 }, (_, step) => (200 - step) / 200);

interface Prompt {
  needed: string[];
  fair: string[];
  ranked: FittedNote[];
}

type Outcome = Prompt & { brought: string[] };

async function rankProject(name: string): Promise<Prompt[]> {
  const text = readFileSync(join(FOLDER, name), "utf8");
  const box = new Sandbox();
  try {
    for (const [, key, note] of text.matchAll(/^(\w+): (.*)/gm)) {
      box.write({ [`~/.perseus/memory/vault/${key}.md`]: `${note}\n` });
    }
    await box.perseus(["vault", "reindex"]);
    const streams = { stdout: console.log, stderr: console.error, readStdin: () => new Uint8Array() };
    const ctx = new Context({ cwd: box.cwd, env: box.env, isTerminal: () => false, ...streams }, FEATURES);
    return Array.from(text.matchAll(/^> (.*)/gm), ([, line]) => {
      const [prompt, ...labels] = line.replaceAll("\\n", "\n").replaceAll("\\t", "\t").split("|");
      const [needed = [], also = []] = labels.map((keys): string[] => keys.match(/\w+/g) ?? []);
      const ranked = readVault(ctx, (view) => rankByFit(prompt.trim(), view, ctx)) ?? [];
      return { needed, fair: [...needed, ...also], ranked };
    });
  } finally {
    box.remove();
  }
}

function outcomesAt(threshold: number, prompts: Prompt[]): Outcome[] {
  return prompts.map((prompt) => ({
    ...prompt,
    brought: worthMentioning(prompt.ranked, threshold).map(({ entry }) => entry.id),
  }));
}

function score(outcomes: Outcome[]): { recall: number; precision: number; noise: number } {
  const share = (facts: boolean[]) => facts.filter(Boolean).length / (facts.length || 1);
  const { needing = [], quiet = [] } = Object.groupBy(outcomes, ({ needed }) => (needed.length ? "needing" : "quiet"));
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

const projects: Prompt[][] = [];
for (const name of readdirSync(FOLDER).sort()) {
  const prompts = await rankProject(name);
  projects.push(prompts);
  report(name, outcomesAt(ENOUGH, prompts));
}
const all = projects.flat();
const best = bestThreshold(all);
report(`all, at the threshold in use, ${ENOUGH}`, outcomesAt(ENOUGH, all));
report(`all, at the best threshold, ${best}`, outcomesAt(best, all));
report(
  "each project at the best threshold for the others",
  projects.flatMap((own) => outcomesAt(bestThreshold(projects.filter((other) => other !== own).flat()), own)),
);
