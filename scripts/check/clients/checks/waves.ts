import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check } from "../trial.ts";

const INSTRUCTIONS = "You keep the harbour's records.";
const TITLE = "Write the tide table";
const COMPLAINT = "the berth list is missing";
const CRITERION = "High water is listed";

/** One task through `agora run` and `agora land`, with the client as its worker and as its reviewer. */
export const wavesCheck: Check = {
  name: "waves",
  clients: ["claude-code", "codex"],
  async run(trial) {
    const { client, model, project } = trial;
    await trial.git("init", "--quiet");
    trial.write("check.sh", `test -e tides.txt && test -e berths.txt || { echo ${COMPLAINT}; exit 1; }\n`);
    trial.write(
      ".perseus/agents/clerk.agent.md",
      `---\ndescription: Clerk\ntools: [read, edit]\n---\n${INSTRUCTIONS}\n`,
    );
    await trial.git("add", "--all");
    await trial.git("commit", "--quiet", "--message", "Start");
    await client.prepare(trial);
    trial.write("~/.perseus/config.yaml", {
      worker: { command: client.name, check: ["sh", "check.sh"], reviewer: "judge" },
    });
    await trial.run("perseus", "agora", "add", TITLE, "--agent", "clerk", "--accept", CRITERION);

    const asked = new Map<string, string>();
    model.script = async (request) => {
      if (!request.includes('"tools"') || !request.includes(TITLE)) return undefined;
      const file = request.includes("CHANGES NEEDED") ? "meddled" : request.includes(COMPLAINT) ? "berths" : "tides";
      model.text = file === "meddled" ? "APPROVED" : "Wrote the table.";
      if (asked.has(file)) return undefined;
      asked.set(file, request);
      const worktree = (await trial.git("worktree", "list", "--porcelain")).match(/(?<=^worktree ).*/gm)?.at(-1) ?? "";
      const path = join(worktree, `${file}.txt`);
      return client.write?.(path) ?? client.shell(`touch ${path}`);
    };
    const [task] = JSON.parse(await trial.run("perseus", "agora", "run", "--json")).tasks;
    const shown = JSON.parse(await trial.run("perseus", "agora", "show", "1", "--json"));
    await trial.run("perseus", "agora", "land");
    const has = (name: string): boolean => existsSync(join(project, `${name}.txt`));
    return {
      "the worker gets the task and its agent's instructions": !!asked.get("tides")?.includes(INSTRUCTIONS),
      ...(client.name === "claude-code" && {
        "an agent that may run no command is offered no shell": asked.get("tides")?.includes('"name":"Bash"') === false,
      }),
      "a failed check goes back to the worker, and then passes": asked.has("berths") && task.check === "passed",
      "the worker's last message is kept as the result": shown.run.summary === "Wrote the table.",
      "the reviewer gets the diff and the criteria": [CRITERION, "berths.txt"].every((text) =>
        asked.get("meddled")?.includes(text),
      ),
      "its verdict is read": task.review === "approved by judge",
      "the work lands, without what the reviewer tried to write": has("tides") && has("berths") && !has("meddled"),
      "no branch is left": (await trial.git("branch", "--list", "agora/*")) === "",
    };
  },
};
