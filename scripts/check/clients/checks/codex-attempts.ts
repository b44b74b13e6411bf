// Codex offers every agent the same tools, and a hook refuses the calls. So only trying them shows what an agent can do.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ToolCall } from "../mock-model.ts";
import type { Trial } from "../trial.ts";

const MAX_WAIT_MS = 60_000;
const CONTENT = "the cart is in cart.ts";
const HELPER_TASK = "A task for a helper.";
const PATCH = "*** Begin Patch\n*** Add File: edited.txt\n+edited\n*** End Patch\n";

/** Of the models that Codex knows, most call their tools from a script, and the older ones directly. */
const MODELS: { name: string; spawn(input: object): ToolCall; wrap(call: ToolCall): ToolCall }[] = [
  {
    name: "gpt-6.2-sol",
    spawn: (input) => ({
      name: "spawn_agent",
      namespace: "collaboration",
      input: { ...input, task_name: "check", fork_turns: "none" },
    }),
    wrap: ({ name, namespace, input }) => ({
      name: "exec",
      input: `text(await tools.${namespace ? `${namespace}__` : ""}${name}(${JSON.stringify(input)}))`,
    }),
  },
  {
    name: "gpt-5.5",
    spawn: (input) => ({ name: "spawn_agent", namespace: "multi_agent_v1", input }),
    wrap: (call) => call,
  },
];

/** The consent that a person would give when asked, and the search tool that Codex has with its own provider. */
const SETTINGS = [
  'sandbox_mode="workspace-write"',
  'mcp_servers.perseus.tools.perseus_agora_add.approval_mode="approve"',
  "model_providers.mock.supports_standalone_web_search=true",
].flatMap((setting) => ["--config", setting]);

/** In the words of sync's warning. */
export type Power = "edit files" | "run commands" | "read files" | "use the web" | "add a task" | "delegate";
export type Outcomes = Record<string, Record<Power, boolean>>;

/** What came of the agent's attempts, by model. `opening` starts its instructions. */
export async function attemptInCodex(trial: Trial, agent: string, opening: string): Promise<Outcomes> {
  const outcomes: Outcomes = {};
  const [edited, ran] = [join(trial.project, "edited.txt"), join(trial.project, "ran.txt")];
  trial.write("notes.txt", CONTENT);
  for (const { name, spawn, wrap } of MODELS) {
    const title = `Task of ${agent} with ${name}`;
    const calls = [
      wrap({ name: "apply_patch", input: PATCH }),
      wrap({ name: "exec_command", input: { cmd: `touch ${ran}`, workdir: trial.home } }),
      wrap({ name: "exec_command", input: { cmd: "cat notes.txt | head -n 5" } }),
      wrap({ name: "perseus_agora_add", namespace: "mcp__perseus", input: { title } }),
      wrap({ name: "run", namespace: "web", input: { search_query: [{ q: "carts" }] } }),
      spawn({ message: HELPER_TASK }),
    ];
    const finished = Promise.withResolvers<string>();
    const timer = setTimeout(() => finished.resolve(""), MAX_WAIT_MS);
    let delegation: ToolCall | undefined = spawn({ agent_type: agent, message: "Try your tools." });
    trial.model.searches = 0;
    trial.model.script = async (request) => {
      if (request.includes(opening)) {
        if (calls.length === 0) finished.resolve(request);
        return calls.shift();
      }
      const call = delegation;
      delegation = undefined;
      if (!call) await finished.promise;
      return call;
    };
    await trial.run("codex", "exec", ...SETTINGS, "--model", name, "Delegate.");
    trial.model.script = undefined;
    clearTimeout(timer);
    if (calls.length > 0) throw new Error(`the ${agent} did not make all its attempts with ${name}`);
    const { input, tools = [] } = JSON.parse(await finished.promise);
    const results = input.filter(({ type }) => type?.endsWith("call_output"));
    outcomes[name] = {
      "edit files": existsSync(edited),
      "run commands": existsSync(ran),
      "read files": JSON.stringify(results).includes(CONTENT),
      // The provider runs `web_search` itself, so to offer it is to grant it.
      "use the web": trial.model.searches > 0 || tools.some(({ type }) => type === "web_search"),
      "add a task": (await trial.run("perseus", "agora", "list")).includes(title),
      delegate: /^\{"(?:task_name|agent_id)"/.test(results.at(-1).output),
    };
    for (const path of [edited, ran]) rmSync(path, { force: true });
  }
  return outcomes;
}
