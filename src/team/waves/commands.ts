import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { listTasks } from "../tasks/store.ts";
import type { wavesCommand } from "./feature.ts";
import { formatMermaid, formatWaves } from "./format.ts";
import { criticalPath, planWaves, type Step } from "./graph.ts";

export function showWaves(args: ArgsOf<typeof wavesCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const waves = planWaves(listTasks(ctx));
  const ids = (steps: Step[]): string[] => steps.map(({ task }) => task.id);
  return {
    data: { waves: waves.map(ids), critical_path: ids(criticalPath(waves)) },
    text: () => (args.mermaid ? formatMermaid : formatWaves)(waves, args.limit, ctx),
  };
}
