import { requireAssistant } from "../../../../src/services/assistants/store.ts";
import type { Check } from "../trial.ts";

export function count(text: string | undefined, value: string): number {
  return (text ?? "").split(value).length - 1;
}

/** Some clients first ask for a title, with no tools. */
export function firstRequest(requests: string[]): string | undefined {
  return requests.find((body) => body.includes('"tools"'));
}

export const installCheck: Check = {
  name: "install",
  async run(trial) {
    const { client, model } = trial;
    const { hooks, variables } = requireAssistant(client.name);
    const [live, served, personal] = ["live", "served", "personal"].map((word) => `${word}-${Date.now()}`);
    const install = (...flags: string[]) => trial.run("perseus", "install", "--target", client.name, ...flags);
    await trial.run("git", "init", "--quiet");
    trial.write(".perseus/context.md", "@perseus\n## Release\n@read release.txt\n\n## Work\n@waypoint\n");
    await install();
    await client.prepare(trial);
    if (client.needsUserInstall) await install("--user");
    // Written after the install, so only a later render can know them.
    trial.write("release.txt", live);
    trial.write("served.txt", served);
    await trial.run("perseus", "checkpoint", "--task", personal);
    await trial.refresh();
    const calls = [
      { ...client.mcpTool("perseus_read"), input: { path: "served.txt" } },
      client.shell(`echo "set:$(printenv ${variables.join(" ") || "NONE"} | wc -l | tr -d ' ')."`),
    ];
    model.script = async (request) => (firstRequest([request]) ? calls.shift() : undefined);
    const requests = await trial.ask("Say hello.");
    const first = firstRequest(requests);
    const all = requests.join();

    trial.hasShortPath = true;
    const offPath = firstRequest(await trial.ask("Say hello."));
    trial.hasShortPath = false;
    await trial.run("perseus", "uninstall", "--user");
    trial.removePerseus();
    const without = await trial.ask("Say hello again.");
    return {
      "the live value reaches the first model request, once": count(first, live) === 1,
      [`a checkpoint arrives ${hooks ? "by hook" : "in the file that git ignores"}`]: count(first, personal) > 0,
      "the skill is listed": /perseus\/SKILL\.md|Save a Perseus checkpoint|Available skills: perseus/.test(first ?? ""),
      "the MCP server connects, and a tool's result reaches the model":
        count(first, served) === 0 && all.includes(served),
      "its shell has a variable that shows an assistant":
        /set:[1-9]/.test(all) || (client.unmarkedShell ? "gap" : false),
      "the value arrives when PATH lacks ~/.local/bin": count(offPath, live) === 1,
      "a teammate without Perseus can still work":
        without.some((body) => body.includes("Say hello again.")) && (!hooks || count(without.join(), live) === 0),
    };
  },
};

/** Copilot runs Claude Code's hooks and reads its server file, as well as its own. */
export const besideCheck: Check = {
  name: "beside",
  clients: ["copilot"],
  async run(trial) {
    const live = `live-${Date.now()}`;
    await trial.run("git", "init", "--quiet");
    trial.write(".perseus/context.md", `@perseus\n${live}\n`);
    await trial.client.prepare(trial);
    const arrivesOnceWith = async (target: string): Promise<boolean> => {
      await trial.run("perseus", "install", "--target", target);
      return count(firstRequest(await trial.ask("Say hello.")), live) === 1;
    };
    return {
      "the value arrives once through Claude Code's hooks": await arrivesOnceWith("claude-code"),
      "the value arrives once with both sets of hooks": await arrivesOnceWith(trial.client.name),
    };
  },
};

/** Where the pack has already rendered a copy into a file that the client loads. */
export const renderedCheck: Check = {
  name: "rendered",
  async run(trial) {
    const [steady, live] = [`steady-${Date.now()}`, `live-${Date.now()}`];
    await trial.run("git", "init", "--quiet");
    trial.write("AGENTS.md", "Use tabs.\n");
    await trial.run("perseus", "init");
    trial.write(".perseus/context.md", `@perseus\n## Rules\n${steady}\n\n## Release\n@read release.txt\n`);
    trial.write("release.txt", "stale");
    await trial.run("perseus", "render");
    await trial.run("perseus", "install", "--target", trial.client.name);
    await trial.client.prepare(trial);
    trial.write("release.txt", live);
    await trial.refresh();
    const first = firstRequest(await trial.ask("Say hello."));
    return {
      "the live value reaches the model despite the stale copy": count(first, live) > 0,
      "what has not changed arrives once": count(first, steady) === 1,
    };
  },
};
