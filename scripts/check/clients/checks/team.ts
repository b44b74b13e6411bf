import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Client } from "../clients.ts";
import type { ToolCall } from "../mock-model.ts";
import type { Check, Trial, Verdict } from "../trial.ts";
import { attemptInCodex, type Outcomes, type Power } from "./codex-attempts.ts";

const TEMPLATES = join(import.meta.dir, "../../../../templates/team");
const AGENTS = readdirSync(join(TEMPLATES, "agents")).map((name) => basename(name, ".agent.md"));
const SKILLS = readdirSync(join(TEMPLATES, "skills"));
const TASK = "Find the cart code.";
const FEATURE = "gift-wrapping";
const FORBIDDEN: Record<string, Power[]> = {
  researcher: ["edit files", "run commands", "add a task", "delegate"],
  reviewer: ["edit files"],
  conductor: ["edit files", "run commands", "use the web"],
  adviser: ["edit files", "run commands", "read files"],
};
/** Every starter agent reads files, so this one stands for those that need none. */
const ADVISER = "You advise from what you are told.";

/** How one client is made to use the team. */
interface Driver {
  delegate(agent: string): ToolCall;
  /** Starts a conversation with a primary agent, in a client that can. */
  lead?(agent: string): string[];
  /** The command line that runs one of the team's commands. */
  command(name: string, words: string, client: Client): string[];
  /** An agent that is offered one of these tools has the power. */
  tools?: Partial<Record<Power, string[]>>;
  /** Makes an agent try its tools, in a client that offers them all and refuses the calls. */
  attempt?(trial: Trial, agent: string, opening: string): Promise<Outcomes>;
  /** The claims that it cannot make true. */
  gaps?: string[];
  /** Gives the consent that a person would give when asked. */
  approveAgents?(trial: Trial): void;
}

function toolNames(request: string): string[] {
  const { tools = [] } = JSON.parse(request);
  return tools
    .flatMap((tool) => tool.functionDeclarations ?? tool.tools ?? tool.function ?? tool)
    .map(({ name }) => name);
}

const slash: Driver["command"] = (name, words, client) => client.ask(`/${name} ${words}`);

const DRIVERS: Record<string, Driver> = {
  "claude-code": {
    delegate: (agent) => ({ name: "Agent", input: { subagent_type: agent, description: "check", prompt: TASK } }),
    lead: (agent) => ["claude", "--agent", agent, "-p", TASK],
    command: slash,
    tools: {
      "read files": ["Read"],
      "edit files": ["Edit", "Write", "NotebookEdit"],
      "run commands": ["Bash"],
      "use the web": ["WebFetch", "WebSearch"],
    },
  },
  codex: {
    delegate: (agent) => ({
      name: "spawn_agent",
      namespace: "multi_agent_v1",
      input: { agent_type: agent, message: TASK },
    }),
    command: (name, words, client) => client.ask(`$${name} ${words}`),
    attempt: attemptInCodex,
    // That model's web search runs at the provider, where no hook sees it.
    gaps: ["the conductor cannot use the web with gpt-5.5"],
  },
  "gemini-cli": {
    delegate: (agent) => ({ name: "invoke_agent", input: { agent_name: agent, prompt: TASK } }),
    command: slash,
    tools: {
      "read files": ["read_file"],
      "edit files": ["replace", "write_file"],
      "run commands": ["run_shell_command"],
      "use the web": ["web_fetch", "google_web_search"],
    },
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
    tools: {
      "read files": ["read"],
      "edit files": ["edit", "write", "apply_patch"],
      "run commands": ["bash"],
      "use the web": ["webfetch", "websearch"],
    },
  },
};

function template(path: string): { description: string; opening: string } {
  const [, header = "", body = ""] = readFileSync(join(TEMPLATES, path), "utf8").split(/^---\n/m);
  // Short enough to pass a client's cut, and to hold nothing that JSON escapes.
  return { description: /^description: (.{30})/m.exec(header)?.[1] as string, opening: body.slice(0, 30) };
}

interface Run {
  parent: string;
  /** The request in which the client runs the agent, known by that agent's instructions. */
  own?: string;
  /** Whether it has the power: for each model that tried it, or once for the tools that it is offered. */
  has(power: Power): { suffix: string; holds: boolean }[];
}

async function runAgent(trial: Trial, driver: Driver, agent: string): Promise<Run> {
  const earlier = trial.model.requests.length;
  const opening = agent === "adviser" ? ADVISER : template(`agents/${agent}.agent.md`).opening;
  if (agent === "conductor" && driver.lead) await trial.run(...driver.lead(agent));
  else {
    trial.model.nextCall = driver.delegate(agent);
    trial.model.awaited = opening;
    await trial.ask("Delegate.");
  }
  const requests = trial.model.requests.slice(earlier).filter((body) => body.includes('"tools"'));
  const own = requests.find((body) => body.includes(opening));
  const outcomes = await driver.attempt?.(trial, agent, opening);
  const offered = toolNames(own ?? "{}");
  const isOffered = (power: Power): boolean => {
    if (power === "add a task") return offered.some((name) => name?.endsWith("perseus_agora_add"));
    const tools = power === "delegate" ? [driver.delegate(agent).name] : driver.tools?.[power];
    return offered.some((name) => tools?.includes(name));
  };
  const has: Run["has"] = (power) =>
    outcomes
      ? Object.entries(outcomes).map(([model, outcome]) => ({ suffix: ` with ${model}`, holds: outcome[power] }))
      : [{ suffix: "", holds: isOffered(power) }];
  return { parent: requests[0] ?? "{}", own, has };
}

function keysOf(request: string | undefined): Set<string> {
  return new Set(Object.keys(JSON.parse(request ?? "{}")));
}

export const teamCheck: Check = {
  name: "team",
  clients: Object.keys(DRIVERS),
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

    const runs: Record<string, Run> = {};
    for (const agent of ["backend", ...Object.keys(FORBIDDEN)]) runs[agent] = await runAgent(trial, driver, agent);
    const { parent } = runs.backend as Run;

    const delegates = AGENTS.filter((agent) => agent !== "conductor" || !driver.lead);
    const can = (agent: string, ...powers: Power[]): boolean =>
      powers.every((power) => runs[agent]?.has(power).every(({ holds }) => holds));
    const limit = (agent: string, power: Power): [string, Verdict][] => {
      const { own, has } = runs[agent] as Run;
      const isWarned = losses.some(
        ({ source, widens, message }) => widens && source.endsWith(`/${agent}.agent.md`) && message.includes(power),
      );
      return has(power).map(({ suffix, holds }) => {
        const claim = `the ${agent} cannot ${power}${suffix}`;
        // A warning is false where the limit holds with every model.
        if (!holds) return [claim, !!own && (!isWarned || has(power).some((other) => other.holds))];
        const isKnown = isWarned && driver.gaps?.includes(claim);
        return isKnown ? [`NOT in force, and sync warns of it: ${claim}`, "gap"] : [claim, false];
      });
    };
    const limits = Object.entries(FORBIDDEN).flatMap(([agent, powers]) =>
      powers.flatMap((power) => limit(agent, power)),
    );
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
      "the backend agent can edit files and run commands": can("backend", "edit files", "run commands"),
      "the reviewer can run commands": can("reviewer", "run commands"),
      "the researcher can read files and use the web": can("researcher", "read files", "use the web"),
      ...Object.fromEntries(limits),
      // Gemini lets no agent delegate, and Codex only with its newer models.
      ...((driver.lead || driver.attempt) && {
        "the conductor can delegate": runs.conductor?.has("delegate").some(({ holds }) => holds),
      }),
      "the conductor can add a task": can("conductor", "add a task"),
      "no agent adds a key to the request": Object.values(runs).every(
        ({ own }) => own && keysOf(own).isSubsetOf(keysOf(parent)),
      ),
    };
  },
};
