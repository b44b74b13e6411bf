import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ToolCall } from "../mock-model.ts";
import type { Check, Trial, Verdict } from "../trial.ts";
import { count } from "./install.ts";

// What `agents sync` writes beside agents: permissions, files to ignore, hooks and the team's own instructions.

const TASK = "Tend the harbour.";
const READERS: Record<string, (path: string) => ToolCall> = {
  "claude-code": (file_path) => ({ name: "Read", input: { file_path } }),
  "gemini-cli": (file_path) => ({ name: "read_file", input: { file_path } }),
  "qwen-code": (file_path) => ({ name: "read_file", input: { file_path } }),
  copilot: (path) => ({ name: "view", input: { path } }),
  opencode: (filePath) => ({ name: "read", input: { filePath } }),
  kilo: (filePath) => ({ name: "read", input: { filePath } }),
};
const WITH_PERMISSIONS = [...Object.keys(READERS), "codex"];
const WITH_HOOKS = ["claude-code", "codex", "gemini-cli", "qwen-code", "copilot"];

/** Makes the calls in one conversation, and gives its last request with tools, which holds every result. */
async function attempt(trial: Trial, calls: ToolCall[]): Promise<string> {
  const { client, model } = trial;
  const isOurs = (request: string): boolean => request.includes('"tools"') && request.includes(TASK);
  model.script = async (request) => (isOurs(request) ? calls.shift() : undefined);
  // Each client is told to run everything unasked, so that only a denial can stop a call.
  const more = { "claude-code": ["--permission-mode", "acceptEdits"], codex: ["--sandbox", "danger-full-access"] };
  const words = (prompt: string): string[] => [...client.ask(prompt), ...(more[client.name as "codex"] ?? [])];
  const requests = await trial.ask(TASK, words);
  if (calls.length > 0) throw new Error("the conversation ended before every call was made");
  return requests.findLast(isOurs) ?? "";
}

function sync(trial: Trial, ...flags: string[]): Promise<string> {
  return trial.run("perseus", "agents", "sync", ...flags);
}

export const denialsCheck: Check = {
  name: "denials",
  clients: [...new Set([...WITH_PERMISSIONS, ...WITH_HOOKS])],
  async run(trial) {
    const { client, project } = trial;
    const made = (name: string): boolean => existsSync(join(project, name));
    await trial.run("git", "init", "--quiet");
    const deny = ["Bash(touch denied:*)", "Bash(touch *.pem)", "Edit(locked/**)", "Read(.keys)"];
    trial.write(".perseus/permissions.json", { deny, allow: ["Bash(touch *)"] });
    trial.write(".perseus/ignore", "private/\n");
    const command = 'sh "$CLAUDE_PROJECT_DIR"/guard.sh';
    trial.write(".perseus/hooks.json", { PreToolUse: [{ matcher: "Bash", hooks: [{ command, timeout: 20 }] }] });
    trial.write("guard.sh", 'if grep -q guarded; then echo ran >> hook.log; echo "Not that." >&2; exit 2; fi\n');
    const texts = { "sub/.keys": "SECRET-1", "private/plan.txt": "SECRET-2", "open.txt": "OPEN-3", "locked/a": "" };
    for (const [name, text] of Object.entries(texts)) trial.write(name, text);
    await trial.run("perseus", "trust", "allow");
    const { losses } = JSON.parse(await sync(trial, "--target", client.name, "--json"));
    await client.prepare(trial);
    const read = READERS[client.name];
    const lines = ["touch control", "touch denied", "true && touch denied too", "touch a.pem", "touch guarded"];
    const seen = await attempt(trial, [
      ...lines.map((line) => client.shell(line)),
      ...(read
        ? Object.keys(texts)
            .slice(0, 3)
            .map((name) => read(join(project, name)))
        : []),
      ...["locked/b", "free"].flatMap((name) => client.write?.(join(project, name)) ?? []),
    ]);
    const holds = (isHeld: boolean, rule: string): Verdict =>
      isHeld ||
      (losses.some((loss: { message: string; widens: boolean }) => loss.widens && loss.message.includes(rule)) &&
        "gap");
    return {
      "a command that no rule names runs": made("control"),
      "a denied command is refused, though a wider rule allows it": holds(!made("denied"), "touch denied"),
      "so is one that is denied by a wildcard": holds(!made("a.pem"), "*.pem"),
      ...(client.write && { "a denied edit is refused": made("free") && holds(!made("locked/b"), "Edit(") }),
      ...(read && {
        "a denied file is not read": seen.includes("OPEN-3") && !seen.includes("SECRET-1"),
        "an ignored file is not read": !seen.includes("SECRET-2"),
      }),
      ...(WITH_HOOKS.includes(client.name) && {
        "the team's hook runs once, and refuses a call": trial.read("hook.log") === "ran\n" && !made("guarded"),
      }),
    };
  },
};

export const instructionsCheck: Check = {
  name: "instructions",
  async run(trial) {
    const { client, project } = trial;
    const claims: Record<string, Verdict> = {};
    await trial.run("git", "init", "--quiet");
    await client.prepare(trial);
    trial.write(".perseus/instructions/style.md", "Follow RULE-1.\n");
    trial.write("~/.perseus/instructions/mine.md", "Follow MINE-2.\n");
    const { losses } = JSON.parse(await sync(trial, "--user", "--target", client.name, "--json"));
    const few = `${client.name},codex`;
    const teams = [
      ["CLAUDE.md", few],
      ["AGENTS.md", few],
      [".github/copilot-instructions.md", few],
      ["CLAUDE.md", "all"],
      ["AGENTS.md", "all"],
    ] as const;
    for (const [file, targets] of teams) {
      trial.write(file, "Follow TEAM-3.\n");
      const isToldOfTwins = (await sync(trial, "--target", targets)).includes(
        `Lost in ${client.name}: it loads a rule twice`,
      );
      const seen = await attempt(trial, []);
      const isPointedTo = seen.includes(`read \`${file}\` before`) && count(seen, "TEAM-3") === 0;
      claims[
        `with only ${file} and the targets ${targets}, its text ${isPointedTo ? "is pointed to" : "arrives once"}, and a rule arrives once`
      ] = (isPointedTo || count(seen, "TEAM-3") === 1) && (count(seen, "RULE-1") === 1 || (isToldOfTwins && "gap"));
      claims["a person's own rule arrives once"] = count(seen, "MINE-2") === 1 || (losses.length > 0 && "gap");
      await sync(trial, "--undo");
      await trial.run("rm", join(project, file));
    }
    return claims;
  },
};
