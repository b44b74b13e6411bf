import { stem } from "../../search/words.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { Run } from "./observe.ts";
import { nameFrom, type Procedure, topicWords } from "./procedure.ts";
import type { Step } from "./steps.ts";

/** Where a sequence starts. */
interface Sighting {
  run: Run;
  at: number;
}

interface Sequence {
  steps: Step[];
  sightings: Sighting[];
  sessions: string[];
}

const MAX_SEQUENCE_LENGTH = 12;
const MAX_DESCRIPTION_LENGTH = 300;
const MAX_PROCEDURES = 500;
const LAUNCHERS =
  /^(?:npm|npx|pnpm|yarn|bun|run|make|just|git|sudo|bash|sh|python3?|py|node|js|ts|uv|scripts?|bin|cd)$/;

function sessionsOf(runs: readonly Run[]): string[] {
  return [...new Set(runs.map(({ session }) => session))];
}

/** Without the steps that are too rare to be part of a procedure, so that a one-off in the middle breaks none. */
function withCommonSteps(runs: readonly Run[], min: number): Run[] {
  const seenIn = new Map<string, Set<string>>();
  for (const { session, steps } of runs) {
    for (const { shape } of steps) seenIn.getOrInsert(shape, new Set()).add(session);
  }
  return runs.map((run) => {
    const common = run.steps.filter(({ shape }) => (seenIn.get(shape)?.size ?? 0) >= min);
    return { ...run, steps: common.filter(({ shape }, index) => shape !== common[index - 1]?.shape) };
  });
}

/** Grows sequences a step at a time for as long as they recur. A step that comes round again is a loop, not a list. */
function grow(sightings: readonly Sighting[], before: readonly Step[], min: number, found: Sequence[]): void {
  const stepOf = ({ run, at }: Sighting): Step | undefined => run.steps[at + before.length];
  for (const [shape, group] of Map.groupBy(sightings, (sighting) => stepOf(sighting)?.shape)) {
    if (shape === undefined || group.length < min || before.some((step) => step.shape === shape)) continue;
    const sessions = sessionsOf(group.map(({ run }) => run));
    if (sessions.length < min) continue;
    const first = stepOf(group[0] as Sighting) as Step;
    const varies = group.some((sighting) => stepOf(sighting)?.command !== first.command);
    const steps = [...before, varies ? { ...first, command: shape } : first];
    found.push({ steps, sightings: group, sessions });
    if (steps.length < MAX_SEQUENCE_LENGTH) grow(group, steps, min, found);
  }
}

function ownShapes({ steps }: Sequence): string[] {
  return steps.filter(({ isRoutine }) => !isRoutine).map(({ shape }) => shape);
}

/** The words that most of the requests share, and the shortest request that has most of those. */
function commonRequest(runs: readonly Run[]): { words: string[]; request: string } {
  const worded = runs.map(({ request }) => ({ request, words: topicWords(request) }));
  const counts = new Map<string, number>();
  for (const { words } of worded)
    for (const key of new Set(words.map(stem))) counts.set(key, (counts.get(key) ?? 0) + 1);
  const isShared = (word: string): boolean => (counts.get(stem(word)) ?? 0) * 2 > runs.length;
  const ranked = worded
    .map(({ request, words }) => ({ request, words: words.filter(isShared) }))
    .sort((a, b) => b.words.length - a.words.length || a.request.length - b.request.length);
  return ranked[0] ?? { words: [], request: "" };
}

/** Failures that the same step met in more than one conversation. */
function pitfallsOf(steps: readonly Step[], runs: readonly Run[]): string[] {
  return steps.flatMap(({ shape, command }) =>
    [...Map.groupBy(runs, ({ failures }) => failures.get(shape))].flatMap(([cause, met]) =>
      cause && sessionsOf(met).length > 1 ? [`${codeSpan(command)} has failed with ${codeSpan(cause)}`] : [],
    ),
  );
}

function describe(sequence: Sequence): Procedure {
  const { steps, sightings, sessions } = sequence;
  const runs = [...new Set(sightings.map(({ run }) => run))];
  const { words, request } = commonRequest(runs);
  const shapes = ownShapes(sequence);
  const commandWords = topicWords(shapes.join(" ").replace(/ -\S+/g, "")).filter((word) => !LAUNCHERS.test(word));
  const commands = steps.map(({ command }) => codeSpan(command));
  const purpose = words.length > 0 ? `For requests such as "${request}". ` : "";
  return {
    kind: "repeat",
    name: nameFrom(words.length > 1 ? words : [...new Set([...words, ...commandWords])].slice(0, 3)) || "procedure",
    identity: shapes.toSorted().join("\n"),
    description: oneLine(`${purpose}Runs ${commands.join(", then ")}.`, MAX_DESCRIPTION_LENGTH),
    trigger: words.length > 0 ? request : `Running ${codeSpan(shapes[0] ?? "")}`,
    steps: commands.map((command) => `Run ${command}`),
    pitfalls: pitfallsOf(steps, runs),
    sessions,
  };
}

/**
 * Commands that succeeded in the same order in at least `min` conversations. Two of them must be more than routine,
 * and the order must account for half the conversations that use the rarest of those, or it is chance.
 */
export function repeats(allRuns: readonly Run[], min: number): Procedure[] {
  const runs = withCommonSteps(allRuns, min);
  const found: Sequence[] = [];
  const starts = runs.flatMap((run) => run.steps.map((_, at) => ({ run, at })));
  grow(starts, [], min, found);
  const singles = found.filter(({ steps }) => steps.length === 1);
  const uses = new Map(singles.map(({ steps, sessions }) => [steps[0]?.shape, sessions.length]));
  const isHabit = (sequence: Sequence): boolean =>
    ownShapes(sequence).some((shape) => sequence.sessions.length * 2 >= (uses.get(shape) ?? 0));
  const weight = ({ steps, sessions }: Sequence): number => (steps.length - 1) * sessions.length;
  const ranked = found
    .filter((sequence) => ownShapes(sequence).length > 1 && isHabit(sequence))
    .sort((a, b) => weight(b) - weight(a) || b.steps.length - a.steps.length);
  const covered = new Set<string>();
  const procedures: Procedure[] = [];
  for (const sequence of ranked) {
    const shapes = ownShapes(sequence);
    if (shapes.filter((shape) => covered.has(shape)).length * 2 >= shapes.length) continue;
    for (const shape of shapes) covered.add(shape);
    if (procedures.push(describe(sequence)) === MAX_PROCEDURES) break;
  }
  return procedures;
}
