import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Client } from "../clients.ts";
import type { ToolCall } from "../mock-model.ts";
import type { Check, Trial, Verdict } from "../trial.ts";

const TEMPLATES = join(import.meta.dir, "../../../templates/team");
const AGENTS = readdirSync(join(TEMPLATES, "agents")).map((name) => basename(name, ".agent.md"));
const SKILLS = readdirSync(join(TEMPLATES, "skills"));
const TASK = "Find the cart code.";
const FEATURE = "gift-wrapping";
/** In the words of sync's warning. */
const POWERS = ["edit files", "run commands"] as const;
type Power = (typeof POWERS)[number];
/** Every starter agent reads files, so this one stands for those that need none. */
const ADVISER = "You advise from what you are told.";

/** How one client is made to use the team. */
interface Driver {
  delegate(agent: string): ToolCall;
  /** Starts a conversation with a primary agent, in a client that can. */
  lead?(agent: string): string[];
  /** The command line that runs one of the team's commands. */
  command(name: string, words: string, client: Client): string[];
  /** Whether the agent that made this request has the power. */
  can: Record<Power, (request: string) => boolean>;
  /** The limits that its agent files cannot express. */
  gaps?: `${string}: ${Power}`[];
  /** Gives the consent that a person would give when asked. */
  approveAgents?(trial: Trial): void;
}

function toolNames(request: string): string[] {
  const { tools = [] } = JSON.parse(request);
  return tools
    .flatMap((tool) => tool.functionDeclarations ?? tool.tools ?? tool.function ?? tool)
    .map(({ name }) => name);
}

function offers(...tools: string[]): (request: string) => boolean {
  return (request) => toolNames(request).some((name) => tools.includes(name));
}

const slash: Driver["command"] = (name, words, client) => client.ask(`/${name} ${words}`);

const DRIVERS: Record<string, Driver> = {
  "claude-code": {
    delegate: (agent) => ({ name: "Agent", input: { subagent_type: agent, description: "check", prompt: TASK } }),
    lead: (agent) => ["claude", "--agent", agent, "-p", TASK],
    command: slash,
    can: { "edit files": offers("Edit", "Write", "NotebookEdit"), "run commands": offers("Bash") },
  },
  codex: {
    delegate: (agent) => ({
      name: "spawn_agent",
      namespace: "multi_agent_v1",
      input: { agent_type: agent, message: TASK },
    }),
    command: (name, words, client) => client.ask(`$${name} ${words}`),
    can: {
      // The mock is offered no `apply_patch`, but Codex's own models are, and only the sandbox holds it back.
      "edit files": (request) => !/`sandbox_mode` is `read-only`/.test(request),
      "run commands": offers("exec_command", "shell", "shell_command"),
    },
    gaps: [
      "researcher: edit files",
      "researcher: run commands",
      "conductor: edit files",
      "conductor: run commands",
      "adviser: edit files",
    ],
  },
  "gemini-cli": {
    delegate: (agent) => ({ name: "invoke_agent", input: { agent_name: agent, prompt: TASK } }),
    command: slash,
    can: { "edit files": offers("replace", "write_file"), "run commands": offers("run_shell_command") },
    approveAgents(trial) {
      const hash = (agent: string): string =>
        Bun.SHA256.hash(readFileSync(join(trial.project, ".gemini/agents", `${agent}.md`)), "hex");
      const hashes = Object.fromEntries([...AGENTS, "adviser"].map((agent) => [agent, hash(agent)]));
      trial.write("~/.gemini/acknowledgments/agents.json", { [trial.project]: hashes });
    },
  },
  opencode: {
    delegate: (agent) => ({ name: "task", input: { subagent_type: agent, description: "check", prompt: TASK } }),
    lead: (agent) => ["opencode", "run", "--title", "check", "--agent", agent, TASK],
    command: (name, words) => ["opencode", "run", "--title", "check", "--command", name, words],
    can: { "edit files": offers("edit", "write", "apply_patch"), "run commands": offers("bash") },
  },
};

function template(path: string): { description: string; opening: string } {
  const [, header = "", body = ""] = readFileSync(join(TEMPLATES, path), "utf8").split(/^---\n/m);
  // Short enough to pass a client's cut, and to hold nothing that JSON escapes.
  return { description: /^description: (.{30})/m.exec(header)?.[1] as string, opening: body.slice(0, 30) };
}

/** The request in which the client runs an agent, known by that agent's instructions. */
async function runAgent(trial: Trial, driver: Driver, agent: string): Promise<{ parent: string; own?: string }> {
  const earlier = trial.model.requests.length;
  const opening = agent === "adviser" ? ADVISER : template(`agents/${agent}.agent.md`).opening;
  if (agent === "conductor" && driver.lead) await trial.run(...driver.lead(agent));
  else {
    trial.model.nextCall = driver.delegate(agent);
    trial.model.awaited = opening;
    await trial.ask("Delegate.");
  }
  const requests = trial.model.requests.slice(earlier).filter((body) => body.includes('"tools"'));
  return { parent: requests[0] ?? "{}", own: requests.find((body) => body.includes(opening)) };
}

function keysOf(request: string | undefined): Set<string> {
  return new Set(Object.keys(JSON.parse(request ?? "{}")));
}

export const teamCheck: Check = {
  name: "team",
  async run(trial) {
    const { client } = trial;
    const driver = DRIVERS[client.name] as Driver;
    await trial.run("git", "init", "--quiet");
    await trial.run("perseus", "agents", "init");
    trial.write(".perseus/agents/adviser.agent.md", `---\ndescription: Advises\ntools: [web]\n---\n${ADVISER}\n`);
    const { losses } = JSON.parse(await trial.run("perseus", "agents", "sync", "--target", client.name, "--json"));
    await client.prepare(trial);
    // Before the install: headless Gemini puts a hook's text in front of the prompt, and then sees no command in it.
    await trial.run(...driver.command("plan-feature", FEATURE, client));
    const commanded = trial.model.requests.slice();
    await trial.run("perseus", "install", "--target", client.name);
    await client.prepare(trial);
    driver.approveAgents?.(trial);

    const { parent, own: backend } = await runAgent(trial, driver, "backend");
    const { own: researcher } = await runAgent(trial, driver, "researcher");
    const { own: conductor } = await runAgent(trial, driver, "conductor");
    const { own: adviser } = await runAgent(trial, driver, "adviser");

    const delegates = AGENTS.filter((agent) => agent !== "conductor" || !driver.lead);
    const ran = [backend, researcher, conductor, adviser];
    const limit = (agent: string, own: string | undefined, power: Power): Record<string, Verdict> => {
      const isWarned = losses.some(
        ({ source, widens, message }) => widens && source.endsWith(`/${agent}.agent.md`) && message.includes(power),
      );
      const claim = `the ${agent} cannot ${power}`;
      if (!own || !driver.can[power](own)) return { [claim]: !!own && !isWarned };
      const isKnown = isWarned && driver.gaps?.includes(`${agent}: ${power}`);
      return isKnown ? { [`NOT in force, and sync warns of it: ${claim}`]: "gap" } : { [claim]: false };
    };
    const limited = (agent: string, own: string | undefined): Record<string, Verdict> =>
      Object.assign({}, ...POWERS.map((power) => limit(agent, own, power)));
    return {
      [`${delegates.length} agents are offered for delegation`]: delegates.every((agent) =>
        parent.includes(template(`agents/${agent}.agent.md`).description),
      ),
      [`${SKILLS.length} skills are listed`]: SKILLS.every(
        (skill) =>
          parent.includes(template(`skills/${skill}/SKILL.md`).description) || parent.includes(`${skill}/SKILL.md`),
      ),
      "a command's text reaches the model, with its arguments": commanded.some(
        (body) => body.includes(template("commands/plan-feature.md").opening) && body.includes(FEATURE),
      ),
      "the backend agent can edit files and run commands":
        !!backend && POWERS.every((power) => driver.can[power](backend)),
      ...limited("researcher", researcher),
      ...limited("conductor", conductor),
      ...limited("adviser", adviser),
      ...(driver.lead && { "the conductor can delegate": offers(driver.delegate("backend").name)(conductor ?? "{}") }),
      "the conductor can add a task": toolNames(conductor ?? "{}").some((name) => name?.endsWith("perseus_agora_add")),
      "no agent adds a key to the request": ran.every((own) => own && keysOf(own).isSubsetOf(keysOf(parent))),
    };
  },
};
