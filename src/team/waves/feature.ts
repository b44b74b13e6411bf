import { command, type Feature } from "../../core/definitions.ts";

export const landCommand = command({
  name: "agora land",
  summary: "Merge the work of completed tasks into your branch, once it passes the check",
  details: [
    "It merges and checks in a scratch worktree, so a conflict, a failed check or an uncommitted file in the way changes nothing. It then records the commit in each task, and removes the task's branch, log and worktree, ignored files included, unless that holds uncommitted work. It never pushes.",
    "Work that you merged, squashed or cherry-picked counts as landed. A squash that you also edited counts if its message names the branch's last commit, as git's does. In a clone that has neither a task's commit nor its landed work, its dependants wait. Where Perseus cannot tell, `landed: true` in the task settles it.",
    "`--json` gives `{tasks: [{id, commit, earlier, kept?}], commit, check}`.",
  ].join("\n\n"),
  example: "perseus agora land --squash",
  params: {
    id: { type: "list", positional: true, label: "ID", summary: "Only these tasks, and those that they need" },
    squash: { type: "boolean", summary: "Make one commit for each task" },
  },
}).loads(async () => (await import("./land.ts")).land);

export const wavesCommand = command({
  name: "agora waves",
  summary: "Group the unfinished tasks into waves that can run side by side",
  details:
    "Waves follow from `depends_on`. A cycle, an unknown dependency or a repeated id is named, with exit 1. `--json` gives `{waves: [[id]], critical_path: [id]}`.",
  example: "perseus agora waves --mermaid",
  params: {
    mermaid: { type: "boolean", summary: "Print a Mermaid flowchart" },
    limit: { type: "integer", default: 200, min: 1, summary: "How many tasks to show; `--json` has them all" },
  },
}).loads(async () => (await import("./commands.ts")).showWaves);

export const runCommand = command({
  name: "agora run",
  summary: "Give the open tasks to the worker, each in a git worktree and on a branch of its own",
  details: [
    "A task starts as soon as its dependencies are completed, the longest chain first, and is claimed as `agora-run`. It is completed once its worker has changed something, `worker.check` has passed and `worker.reviewer` has approved. What the set-up, the check or the reviewer writes is never committed. Its worktree is then removed, unless the worker left ignored files there. A branch `agora/ID` that no run made blocks the task.",
    "A task with `approval: true` gets a card once its dependencies are completed. A run that still has work looks for the answer every 2 seconds, and otherwise the next run does. An approval covers one attempt, and a dismissal blocks the task.",
    "A repository has one run or landing at a time. After a kill, the next run commits half-done files, and waits up to `worker.timeout_s` for a worker that outlived it.",
    "Its git commands run no hook, and no filter, merge driver, signer or monitor that the repository's config names. Those of your global config apply. A change to a file whose filter is `required`, or is not set up and has `crypt` in its name, is left for you to commit. Commits are unsigned, and by `Perseus <perseus@localhost>` when git has no identity. Submodules are not checked out.",
    "It exits 1 when a task became blocked. `--json` gives `{tasks: [{id, state, reason?, branch?, log?, card?, worktree?, diff?, check?, review?}], merge: [branch]}`, where `state` is `completed`, `blocked`, `waiting`, `skipped` or `planned`.",
  ].join("\n\n"),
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
