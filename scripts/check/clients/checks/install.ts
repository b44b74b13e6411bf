import type { Check } from "../trial.ts";

function count(text: string | undefined, value: string): number {
  return (text ?? "").split(value).length - 1;
}

export const installCheck: Check = {
  name: "install",
  async run(trial) {
    const { client, model } = trial;
    const [live, served] = [`live-${Date.now()}`, `served-${Date.now()}`];
    await trial.run("git", "init", "--quiet");
    trial.write(".perseus/context.md", "@perseus\n## Release\n@read release.txt\n");
    await trial.run("perseus", "install", "--target", client.name);
    await client.prepare(trial);
    // Written after the install, so only a render at the conversation's start can know it.
    trial.write("release.txt", live);
    trial.write("served.txt", served);
    model.nextCall = { ...client.mcpTool("perseus_read"), input: { path: "served.txt" } };
    const requests = await trial.ask("Say hello.");
    const first = requests.find((body) => body.includes('"tools"'));

    trial.removePerseus();
    const without = await trial.ask("Say hello again.");
    return {
      "the live value reaches the first model request, once": count(first, live) === 1,
      "the skill is listed": /perseus\/SKILL\.md|Save a Perseus checkpoint/.test(first ?? ""),
      "the MCP server connects, and a tool's result reaches the model":
        count(first, served) === 0 && count(requests.at(-1), served) > 0,
      "a teammate without Perseus can still work":
        without.some((body) => body.includes("Say hello again.")) && count(without.join(), live) === 0,
    };
  },
};

/** The same, where the pack has already rendered a copy into a file that the client loads. */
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
    const first = (await trial.ask("Say hello.")).find((body) => body.includes('"tools"'));
    return {
      "the live value reaches the model despite the stale copy": count(first, live) > 0,
      "what has not changed arrives once": count(first, steady) === 1,
    };
  },
};
