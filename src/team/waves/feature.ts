import { command, type Feature } from "../../core/definitions.ts";

export const landCommand = command({
  name: "agora land",
  summary: "Merge the work of completed tasks into your branch, once it passes the check",
  details:
    "It merges and checks in a scratch worktree, so a conflict or a failed check changes nothing. It then records the commit in each task, and removes their branches and worktrees. It never pushes.",
  example: "perseus agora land --squash",
  params: {
    id: { type: "list", positional: true, label: "ID", summary: "Only these tasks, and those that they need" },
    squash: { type: "boolean", summary: "Make one commit for each task" },
  },
}).loads(async () => (await import("./land.ts")).land);

export const wavesCommand = command({
  name: "agora waves",
  summary: "Group the unfinished tasks into waves that can run side by side",
  details: "Waves follow from `depends_on`. A cycle or an unknown dependency is named, with exit 1.",
  example: "perseus agora waves --mermaid",
  params: {
    mermaid: { type: "boolean", summary: "Print a Mermaid flowchart" },
    limit: { type: "integer", default: 200, min: 1, summary: "How many tasks to show; `--json` has them all" },
  },
}).loads(async () => (await import("./commands.ts")).showWaves);

export const runCommand = command({
  name: "agora run",
  summary: "Give the open tasks to the worker, each in a git worktree and on a branch of its own",
  details:
    "A task starts as soon as its dependencies finish, with their results merged in. It is completed once its worker has changed something, `worker.check` has passed and `worker.reviewer` has approved. One with `approval: true` waits for a Keryx card. Run it again to resume. It exits 1 when a task became blocked.",
  example: "perseus agora run --jobs 3",
  params: {
    id: { type: "list", positional: true, label: "ID", summary: "Only these tasks, and those that they need" },
    jobs: { type: "integer", default: 4, min: 1, max: 64, short: "j", summary: "How many workers may run at once" },
    "dry-run": { type: "boolean", summary: "Say what would run, and change nothing" },
  },
}).loads(async () => (await import("./run.ts")).run);

export const waves: Feature = {
  title: "Working together",
  commands: [wavesCommand, runCommand, landCommand],
};
