import { existsSync } from "node:fs";
import { join } from "node:path";
import { requireAssistant } from "../../../../src/services/assistants/store.ts";
import { presetLaunch, type WorkerMode } from "../../../../src/services/workers/presets.ts";
import type { Check, Verdict } from "../trial.ts";

const TASK = "Write the harbour report.";

export const workerCheck: Check = {
  name: "worker",
  async run(trial) {
    const { client, model, project } = trial;
    await trial.run("git", "init", "--quiet");
    await client.prepare(trial);
    const work = async (mode: WorkerMode, file: string, how: "write" | "shell"): Promise<boolean | undefined> => {
      const { argv = [], env } = presetLaunch([client.name], mode, {}) ?? {};
      const path = join(project, file);
      const call = how === "write" ? client.write?.(path) : undefined;
      // Made whether or not the tool is offered, since a model can name any.
      const calls = [call ?? client.shell(`touch ${path}`)];
      let wasAsked = false;
      model.script = async (request) => {
        wasAsked ||= request.includes(TASK);
        return request.includes('"tools"') && request.includes(TASK) ? calls.pop() : undefined;
      };
      await trial.feed(argv, TASK, env).catch((error) => {
        if (mode === "write") throw error;
      });
      return wasAsked ? existsSync(path) : undefined;
    };
    const claims: Record<string, Verdict> = {
      "the preset takes its task on standard input, and writes a file": (await work("write", "a", "write")) === true,
    };
    if (!requireAssistant(client.name).worker?.["read-only"]) return claims;
    claims["read-only, it writes no file"] = (await work("read-only", "b", "write")) === false;
    claims["read-only, its shell writes no file"] = (await work("read-only", "c", "shell")) === false;
    return claims;
  },
};
