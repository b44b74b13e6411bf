import { join } from "node:path";

/** The stand-in worker notes its start, keeps its prompt, and runs the prompt's `$ ` lines. */
const WORKER = `echo "$PERSEUS_TASK_ID" >> "$HOME/starts"
cat > "$HOME/$PERSEUS_TASK_ID.prompt"
eval "$(sed -n 's/^[$] //p' "$HOME/$PERSEUS_TASK_ID.prompt")"
`;

/** The line of a task that needs no more than to change something. */
export const WORK = 'echo done > "$PERSEUS_TASK_ID.txt"';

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

export const starts = (box) => box.read("~/starts").split("\n").filter(Boolean);
export const out = async (box, line) => (await box.sh(line)).stdout;
export const until = (name) =>
  `for n in $(seq 600); do [ -e "$HOME/${name}" ] && break; sleep 0.05; done; [ -e "$HOME/${name}" ]`;

export async function run(box, ...flags) {
  const { code, stdout, stderr } = await box.perseus(["agora", "run", "--json", ...flags]);
  if (!stdout) throw new Error(stderr);
  const data = JSON.parse(stdout);
  const by = Object.fromEntries(data.tasks.map((task) => [task.id.slice(5), task]));
  return { code, by, merge: data.merge, states: Object.values(by).map(({ state }) => state) };
}

/** Adds keys under `worker:`. A text is a shell line. */
export function configure(box, keys) {
  const value = (given) => JSON.stringify(typeof given === "string" ? ["sh", "-c", given] : given);
  const lines = Object.entries(keys).map(([key, given]) => `  ${key}: ${key === "reviewer" ? given : value(given)}\n`);
  box.write({ "~/.perseus/config.yaml": box.read("~/.perseus/config.yaml") + lines.join("") });
}
