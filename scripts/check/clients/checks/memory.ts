import { CLIENTS, type Client } from "../clients.ts";
import type { ToolCall } from "../mock-model.ts";
import type { Check } from "../trial.ts";
import { count, firstRequest } from "./install.ts";

const CORRECTION = "We use GoodJob here, not Sidekiq.";
/** Its transcripts do not tell `-p` from typing, as those of Claude Code, Codex and OpenCode do. */
const SPEAKER = CLIENTS.find(({ name }) => name === "gemini-cli") as Client;

/** A correction is typed in one client, and the client under test starts in another worktree. */
export const memoryCheck: Check = {
  name: "memory",
  clients: ["claude-code", "codex", "opencode"],
  async run(trial) {
    const { client, project, worktree } = trial;
    const type = (prompt: string) => trial.feed(SPEAKER.ask(prompt), "", SPEAKER.environment(trial.model.url));
    await trial.git("init", "--quiet");
    trial.write(".perseus/context.md", "@perseus\n## Rules\nSign every commit.\n");
    for (const { name } of [SPEAKER, client]) await trial.run("perseus", "install", "--target", name);
    await trial.git("add", "--all");
    await trial.git("commit", "--quiet", "--message", "Start");
    await trial.git("worktree", "add", "--quiet", worktree);
    await SPEAKER.prepare(trial);
    await client.prepare(trial);

    await type(`That is the wrong queue. ${CORRECTION}`);
    const heard = firstRequest(trial.model.requests) ?? "";
    // Other work follows, so the correction cannot arrive as part of the last conversation's handoff.
    await type("Rename the tide table module and mend its imports.");
    trial.folder = worktree;
    const first = firstRequest(await trial.ask("Say hello.")) ?? "";
    trial.folder = project;
    const { candidates } = JSON.parse(await trial.run("perseus", "review", "--json"));
    return {
      [`${SPEAKER.name} is asked to store the correction`]: count(heard, "store it as one sentence") === 1,
      "the correction reaches the first request in another worktree": first.includes(CORRECTION),
      "it waits for review, with its source":
        candidates.length === 1 && candidates[0].sources[0].assistant === "gemini",
    };
  },
};

const DELEGATIONS: Record<string, ToolCall> = {
  "claude-code": {
    name: "Agent",
    input: { subagent_type: "general-purpose", description: "check", prompt: "Count the buoys." },
  },
  codex: { name: "spawn_agent", namespace: "multi_agent_v1", input: { message: "Count the buoys." } },
  copilot: {
    name: "task",
    input: { agent_type: "general-purpose", name: "check", description: "check", prompt: "Count the buoys." },
  },
};

/** Notes reach the model in the middle of a conversation. */
export const notesCheck: Check = {
  name: "notes",
  clients: [...Object.keys(DELEGATIONS), "gemini-cli", "qwen-code", "droid"],
  async run(trial) {
    const { client, model } = trial;
    await trial.run("git", "init", "--quiet");
    trial.write("src/tides.txt", "High at noon.\n");
    await trial.run("perseus", "install", "--target", client.name);
    await client.prepare(trial);
    await trial.run("perseus", "vault", "add", "Heights in src/tides.txt are in fathoms");
    await trial.run("perseus", "vault", "add", "The pilot boards at the outer buoy", "--type", "fact");

    model.nextCall = client.shell?.("cat src/tides.txt");
    const [first = "", ...later] = await trial.ask("Say hello.");
    const onUse = {
      "a note arrives once its file is used":
        !first.includes("fathoms") && later.some((body) => body.includes("fathoms")),
    };
    model.nextCall = DELEGATIONS[client.name];
    if (!model.nextCall) return onUse;
    // Codex does not wait for its subagent. This is the text as a message, which the parent's call is not.
    if (client.name === "codex") model.awaited = '"text":"Count the buoys.';
    const delegated = (await trial.ask("Delegate.")).filter(
      (body) => body.includes("Count the buoys.") && !body.includes("Delegate."),
    );
    return { ...onUse, "a subagent gets the facts": delegated.some((body) => body.includes("The pilot boards")) };
  },
};
