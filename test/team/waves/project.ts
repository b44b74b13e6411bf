import { join } from "node:path";

/** The stand-in worker notes its start, keeps its prompt, and runs the prompt's `$ ` lines. */
const WORKER = `echo "$PERSEUS_TASK_ID" >> "$HOME/starts"
cat > "$HOME/$PERSEUS_TASK_ID.prompt"
eval "$(sed -n 's/^[$] //p' "$HOME/$PERSEUS_TASK_ID.prompt")"
`;

/** A repository with one commit, and uncommitted tasks given as `[shell line, dependencies, more keys]`. */
export async function makeProject(box, tasks) {
  box.write({
    "README.md": "Start\n",
    "~/starts": "",
    "~/worker.sh": WORKER,
    "~/.perseus/config.yaml": `worker:\n  command: [sh, ${JSON.stringify(join(box.home, "worker.sh"))}]\n`,
  });
  await box.sh("git init -q -b main && git add -A && git commit -qm Start");
  for (const [index, [line, needs = [], keys = ""]] of tasks.entries())
    box.write({
      [`tasks/task-${index + 1}.md`]: `---\ntitle: Job ${index + 1}\ndepends_on: [${needs}]\n${keys}\n---\n$ ${line}\n`,
    });
  return box;
}
