import { type Check, error, firstFew, ok, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { VERSION } from "../../core/version.ts";
import { ASSISTANTS, findAssistant } from "../../services/assistants/store.ts";
import { findProgram, runProgram } from "../../system/processes.ts";
import { installedIn } from "./store.ts";

const VERSION_TIMEOUT_MS = 10_000;
const MAX_VERSION_BYTES = 4096;

/** Hooks start whichever `perseus` is on the PATH, which may be the Python one or a broken link. */
async function programFault({ host, home }: Context): Promise<Verdict | undefined> {
  const program = findProgram("perseus", host.env);
  if (!program) return warn("`perseus` is not on PATH, so assistants cannot start it", "Add its folder to PATH.");
  const limits = { timeoutMs: VERSION_TIMEOUT_MS, maxBytes: MAX_VERSION_BYTES };
  const { stdout } = await runProgram([program, "--version"], { cwd: home, env: host.env, ...limits });
  const answer = new TextDecoder().decode(stdout).trim();
  if (answer === `perseus ${VERSION}`) return undefined;
  return warn(
    `assistants start ${program}, which is not this Perseus: it gives ${answer || "no version"}`,
    "Put this one first on PATH.",
  );
}

async function hooks(ctx: Context): Promise<Verdict> {
  const states = ASSISTANTS.flatMap((each) => [installedIn(each, "project", ctx), installedIn(each, "user", ctx)]);
  const installed = states.filter(({ hooks, pythonHooks, mcp }) => hooks.length > 0 || pythonHooks || mcp);
  const problems = states.flatMap((state) => state.problems);
  if (problems.length > 0) return error(firstFew(problems, " "), "Correct the file, then run `perseus install`.");
  if (installed.length === 0) return warn("no assistant has Perseus's hooks or MCP server", "Run `perseus install`.");
  const partial = installed.find(({ missingHooks, pythonHooks }) => missingHooks.length > 0 || pythonHooks);
  if (partial) {
    const { name, scope, pythonHooks, missingHooks } = partial;
    const fault = pythonHooks ? "has the Python Perseus's hooks" : `lacks ${missingHooks.join(", ")}`;
    return warn(`${name} ${fault}`, `Run \`perseus install --target ${name}${scope === "user" ? " --user" : ""}\`.`);
  }
  const names = installed.map(({ name, scope }) => {
    const remarks = [scope === "user" && "user", !findAssistant(name)?.tried && "never run with the real client"];
    return remarks.some(Boolean) ? `${name} (${remarks.filter(Boolean).join(", ")})` : name;
  });
  return (await programFault(ctx)) ?? ok(names.join(", "));
}

export const CHECKS: readonly Check[] = [{ id: "installed_hooks", label: "assistants", run: hooks }];
