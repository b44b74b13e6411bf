import { installedState } from "../../assistants/install/store.ts";
import type { Context } from "../../core/context.ts";
import { allCommands, allDirectives, allSpellings, type Directive } from "../../core/definitions.ts";
import { readHealth } from "../../servers/watch/store.ts";
import { SERVE } from "../../servers/web/settings.ts";
import { isLoopbackHost } from "../../system/http.ts";
import { findProgram } from "../../system/processes.ts";
import { plural } from "../../text/markdown.ts";
import { type Check, error, firstFew, ok, type Verdict, warn } from "./verdict.ts";

function hooks(ctx: Context): Verdict {
  const installed = installedState(ctx);
  const problems = installed.flatMap((entry) => entry.problems);
  if (problems.length > 0) return error(firstFew(problems, " "), "Correct the file, then run `perseus install`.");
  if (installed.length === 0) return warn("no assistant has Perseus's hooks or MCP server", "Run `perseus install`.");
  const partial = installed.find(({ missingHooks, pythonHooks }) => missingHooks.length > 0 || pythonHooks);
  if (partial) {
    const { name, scope, pythonHooks, missingHooks } = partial;
    const fault = pythonHooks ? "has the Python Perseus's hooks" : `lacks ${missingHooks.join(", ")}`;
    return warn(`${name} ${fault}`, `Run \`perseus install --target ${name}${scope === "user" ? " --user" : ""}\`.`);
  }
  if (!findProgram("perseus", ctx.host.env)) {
    return warn("`perseus` is not on PATH, so assistants cannot start it", "Add its folder to PATH.");
  }
  return ok(installed.map(({ name, scope }) => (scope === "user" ? `${name} (user)` : name)).join(", "));
}

function serveAddress(ctx: Context): Verdict {
  const host = ctx.setting(SERVE.host);
  if (isLoopbackHost(host)) return ok(host);
  if (ctx.setting(SERVE.token)) return ok(`${host}, with a token`);
  const remedy = "Set `serve.bind_host: 127.0.0.1`, or set `serve.auth_token` from `perseus serve --generate-token`.";
  return ctx.setting(SERVE.allowInsecure)
    ? warn(`${host} with no token, so anyone who reaches it can read the context`, remedy)
    : error(`${host} with no token, which \`serve\` refuses`, remedy);
}

async function faultsOf(directive: Directive, all: readonly Directive[]): Promise<string[]> {
  const shared = all.some((other) => other !== directive && allSpellings(other).includes(directive.name));
  return [
    shared && "shares its name",
    !directive.example.includes("@") && "has no example",
    typeof (await directive.load()) !== "function" && "has no handler",
  ].flatMap((fault) => (fault ? `@${directive.name} ${fault}` : []));
}

async function registry(ctx: Context): Promise<Verdict> {
  const all = allDirectives(ctx.features);
  const faults = (await Promise.all(all.map((directive) => faultsOf(directive, all)))).flat();
  return faults.length > 0 ? error(firstFew(faults), "Install Perseus again.") : ok(plural(all.length, "directive"));
}

async function mcpServer(ctx: Context): Promise<Verdict> {
  const serve = allCommands(ctx.features).find(({ name }) => name === "mcp serve");
  if (!serve) return warn("this build has no MCP server", "Install a full build.");
  await serve.load();
  return ok("it loads");
}

function watch(ctx: Context): Verdict {
  const health = readHealth(ctx);
  if (health.state === "failing" || health.state === "silent") return warn(health.cause, health.remedy);
  return ok(health.state === "absent" ? "not running" : "running");
}

export const SERVICE_CHECKS: readonly Check[] = [
  { id: "installed_hooks", label: "assistants", run: hooks },
  { id: "serve_loopback_only", label: "serve address", run: serveAddress },
  { id: "directive_registry", label: "directives", run: registry },
  { id: "mcp_server", label: "MCP server", run: mcpServer },
  { id: "watch_health", label: "watch", run: watch },
];
