import { existsSync } from "node:fs";
import { join } from "node:path";
import { templateCard } from "../../../../src/attention/cards/template.ts";
import { requireAssistant } from "../../../../src/services/assistants/store.ts";
import { type Check, eventually, type Trial } from "../trial.ts";

const TASK = "Write the harbour report.";

/** How a client is started in a terminal, so that it asks before it runs a command. */
interface Driver {
  argv: string[];
  /** The keys that allow the command. */
  allow: string;
  prepare?(trial: Trial): void;
  /** For a client whose sandbox would simply refuse the command. */
  escalation?: object;
}

const DRIVERS: Record<string, Driver> = {
  "claude-code": {
    argv: ["claude", "--permission-mode", "default", TASK],
    allow: "\r",
    prepare: (trial) =>
      trial.merge("~/.claude.json", { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ["mock"] } }),
  },
  codex: {
    argv: ["codex", "--ask-for-approval", "on-request", TASK],
    allow: "y",
    escalation: { sandbox_permissions: "require_escalated", justification: "check" },
  },
  "gemini-cli": { argv: ["gemini", "-i", TASK], allow: "\r" },
  "qwen-code": {
    argv: ["qwen", "--approval-mode", "default", "-i", TASK],
    allow: "\r",
    // It would first ask whether to trust the server.
    prepare: (trial) => trial.merge(".qwen/settings.json", { mcpServers: {} }),
  },
  copilot: { argv: ["copilot", "-i", TASK], allow: "\r" },
  opencode: {
    argv: ["opencode", "--prompt", TASK],
    allow: "\r",
    prepare: (trial) => trial.merge("~/.config/opencode/opencode.json", { permission: { bash: "ask" } }),
  },
};

async function keryx(trial: Trial, ...words: string[]) {
  return JSON.parse(await trial.run("perseus", "keryx", ...words, "--json"));
}

export const waitCheck: Check = {
  name: "wait",
  clients: Object.keys(DRIVERS),
  async run(trial) {
    const { client, model, project, home } = trial;
    const driver = DRIVERS[client.name] as Driver;
    const notify_command = ["tee", "-a", join(home, "pushed")];
    trial.write("~/.perseus/config.yaml", { keryx: { notify_command, wait_push_delay_s: 2 } });
    await trial.run("git", "init", "--quiet");
    await trial.run("perseus", "install", "--target", client.name);
    await client.prepare(trial);
    driver.prepare?.(trial);
    const made = join(project, "made");
    const call = client.shell(`touch ${made}`);
    const calls = [{ ...call, input: { ...(call.input as object), ...driver.escalation } }];
    const turn = Promise.withResolvers<undefined>();
    // The turn is held open after the command, so that its end cannot be what takes the card away.
    model.script = async (request) => {
      if (existsSync(made)) return turn.promise;
      return request.includes(`"name":"${call.name}"`) && request.includes(TASK) ? calls.pop() : undefined;
    };
    const terminal = trial.openTerminal(driver.argv);
    const waiting = (): Promise<{ title: string }[]> => keryx(trial, "list", "--status", "blocked");
    const title = `${requireAssistant(client.name).title} waits for your permission in project`;
    try {
      const isCard = await eventually(async () => (await waiting()).some((card) => card.title.startsWith(title)));
      const claims = { "a request for permission becomes one card": isCard && (await waiting()).length === 1 };
      if (!isCard) return claims;
      const isPushed = await eventually(() => trial.read("~/pushed").includes(title));
      const hasWaited = !existsSync(made);
      terminal.type(driver.allow);
      return {
        ...claims,
        "it is pushed after the delay, and the command still waits": isPushed && hasWaited,
        "it leaves once the command is allowed": await eventually(
          async () => existsSync(made) && (await waiting()).length === 0,
        ),
      };
    } finally {
      turn.resolve(undefined);
      await terminal.close();
    }
  },
};

export const cardCheck: Check = {
  name: "card",
  clients: ["claude-code", "codex", "opencode"],
  async run(trial) {
    const { client, model, home } = trial;
    trial.write("~/.perseus/config.yaml", { worker: { command: client.name } });
    trial.write("~/.gitconfig", "[user]\nname = check\nemail = check@example.org\n");
    await trial.run("git", "init", "--quiet");
    await trial.run("git", "commit", "--allow-empty", "--message", "Start");
    await client.prepare(trial);
    const card = templateCard("harbour", "keryx-harbour", Date.now());
    trial.write("~/card.json", {
      ...card,
      options: card.options.map((option) => ({ ...option, execution_prompt: TASK })),
    });
    const { id } = await keryx(trial, "create-card", join(home, "card.json"));
    await keryx(trial, "execute", id, "--option", "act", "--feedback", "Mention the tide.");
    const report = join(home, ".perseus/keryx/runs", id, "report");
    const calls = [client.write?.(report) ?? client.shell(`touch ${report}`)];
    model.script = async (request) => (request.includes('"tools"') && request.includes(TASK) ? calls.pop() : undefined);
    model.text = "The report is written.";
    await keryx(trial, "work", "--once");
    const { status, outcome } = await keryx(trial, "show", id);
    const files = await trial.run("git", "ls-tree", "--name-only", `keryx/${id}`);
    return {
      "the worker is told the option and the feedback": model.requests.some(
        (each) => each.includes(TASK) && each.includes("Mention the tide."),
      ),
      "its answer completes the card": status === "done" && outcome.result_summary.includes(model.text),
      "its file is on the card's branch, and not in the checkout":
        files === "report\n" && !existsSync(join(trial.project, "report")),
    };
  },
};
