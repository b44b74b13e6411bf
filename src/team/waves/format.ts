import type { Context } from "../../core/context.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import type { Task } from "../tasks/store.ts";
import { agentOf, needsApproval } from "../tasks/task-keys.ts";
import { criticalPath, type Step } from "./graph.ts";

const MAX_LABEL_LENGTH = 200;
const MAX_PATH_SHOWN = 20;

/** Masked here, because no rule would match a secret once it is cut or escaped. */
function label(task: Task, ctx: Context): string {
  const agent = agentOf(task);
  const notes = [task.status !== "open" && task.status, needsApproval(task) && "needs approval"].filter(Boolean);
  const text = oneLine(ctx.redact(`${agent ? `@${agent} → ` : ""}${task.id}: ${task.title}`), MAX_LABEL_LENGTH);
  return notes.length > 0 ? `${text} (${oneLine(notes.join(", "), MAX_LABEL_LENGTH)})` : text;
}

function firstTasks(waves: readonly Step[][], limit: number): { shown: Step[][]; more: string[] } {
  let room = limit;
  const shown = waves.flatMap((wave) => {
    const part = wave.slice(0, Math.max(room, 0));
    room -= wave.length;
    return part.length > 0 ? [part] : [];
  });
  return { shown, more: room < 0 ? [`… and ${-room} more; raise --limit`] : [] };
}

export function formatWaves(waves: readonly Step[][], limit: number, ctx: Context): string {
  if (waves.length === 0) return "No unfinished tasks.";
  const { shown, more } = firstTasks(waves, limit);
  const blocks = shown.map((wave, index) => {
    const isParallel = (waves[index] as Step[]).length > 1;
    return [
      `🔀 WAVE ${index + 1} — ${isParallel ? "Parallel" : "Sequential"} Execution`,
      ...(isParallel ? ["Tasks in this wave (no interdependencies):"] : []),
      ...wave.map(({ task }, at) => `  ${at === wave.length - 1 ? "└─" : "├─"} ${label(task, ctx)}`),
    ].join("\n");
  });
  const path = criticalPath(waves);
  const ids = path.slice(0, MAX_PATH_SHOWN).map(({ task }) => oneLine(task.id));
  if (path.length > ids.length) ids.push("…");
  return [...blocks, ...more, `Critical path (${plural(path.length, "task")}): ${ids.join(" → ")}`].join("\n\n");
}

/** Mermaid reads quotes, tags, backticks, `%%`, `$$` and `fa:` in a label, so most punctuation becomes an entity. */
export function mermaidText(text: string): string {
  return text.replace(/[^\w ,.()/@\u00a0-\uffff-]/g, (character) => `#${character.charCodeAt(0)};`);
}

export function formatMermaid(waves: readonly Step[][], limit: number, ctx: Context): string {
  const { shown, more } = firstTasks(waves, limit);
  const names = new Map(shown.flat().map((step, index) => [step, `t${index + 1}`]));
  const path = criticalPath(waves);
  const isCritical = (step: Step): boolean => path[step.wave] === step;
  const arrow = (from: Step, to: Step): string =>
    isCritical(from) && isCritical(to) && from.wave + 1 === to.wave ? "==>" : "-->";
  return [
    "flowchart TD",
    ...shown.flatMap((wave, index) => [
      `  subgraph wave${index + 1}["Wave ${index + 1}"]`,
      ...wave.map((step) => `    ${names.get(step)}["${mermaidText(label(step.task, ctx))}"]`),
      "  end",
    ]),
    ...[...names].flatMap(([step, name]) =>
      step.needs.map((from) => `  ${names.get(from)} ${arrow(from, step)} ${name}`),
    ),
    ...more.map((line) => `  more["${mermaidText(line)}"]`),
  ].join("\n");
}
