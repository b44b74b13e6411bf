// The MCP servers that any assistant is configured with. Nothing is started, so a server is known by its entry alone.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isWithinBoundary } from "../../core/gates.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { ASSISTANTS, type ServerFile, userPath } from "../../services/assistants/store.ts";
import { type Table, tableAt } from "../../services/project/facts.ts";
import { catchFailure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { purposeOf } from "./known-servers.ts";
import type { Scope } from "./roots.ts";

/** `~/.claude.json` also holds that assistant's history. */
const MAX_CONFIG_BYTES = 32 * 1024 * 1024;
const MAX_SERVERS = 200;
/** Other arguments may be secrets or private paths. */
const PACKAGE =
  /^(?=.*(?:mcp|modelcontextprotocol))(@?[a-z][a-z.-]*(?:\/[a-z][a-z.-]*){0,2}[a-z\d.-]{0,20})(?:[@:][\w.]+)?$/;

export interface Server {
  name: string;
  /** As its entry gives it, or else what it is known for, or else the package or host that serves it. */
  description: string;
  scope: Scope;
  path: string;
  /** The program that starts it, where that is looked up on the `PATH`. */
  program: string | undefined;
}

function configAt(path: string): unknown {
  const text = readTextIfPresent(path, MAX_CONFIG_BYTES) ?? "";
  if (!/mcp/i.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    const { readConfig } = require("../../text/config-edit.ts") as typeof import("../../text/config-edit.ts");
    return readConfig(text, path);
  }
}

function serverOf(name: string, fields: Table, scope: Scope, path: string): Server {
  const words = [fields.command, fields.args].flat().filter((word) => typeof word === "string");
  const address = URL.parse(String(fields.url ?? fields.serverUrl ?? fields.httpUrl));
  const origin = address?.hostname ?? words.map((word) => PACKAGE.exec(word)?.[1]).find(Boolean);
  const description =
    typeof fields.description === "string" ? fields.description : (purposeOf(`${name} ${origin}`) ?? origin ?? "");
  return { name, description, scope, path, program: /^[\w.-]+$/.exec(words[0] ?? "")?.[0] };
}

function serversIn(path: string, { key }: ServerFile, scope: Scope, ctx: Context): Server[] {
  if (!exists(path) || (scope === "project" && !isWithinBoundary(path, ctx))) return [];
  // A file that its assistant cannot read gives that assistant no servers either.
  const config = catchFailure(() => configAt(path));
  // Claude Code keeps a person's own servers for one project under that project's path.
  return [tableAt(config, "projects", ctx.workspace), config]
    .map((holder) => tableAt(holder, ...key.slice(0, -1))[key.at(-1) as string])
    .flatMap((listed) =>
      Array.isArray(listed) ? listed.map((one) => [tableAt(one).name, one]) : Object.entries(tableAt(listed)),
    )
    .map(([name, fields]) => ({ name, fields: tableAt(fields) }))
    .filter(({ name, fields }) => typeof name === "string" && fields.enabled !== false && fields.disabled !== true)
    .map(({ name, fields }) => serverOf(name, fields, scope, path));
}

/** One for each name, the project's first. Perseus's own is no approach. */
export function configuredServers(ctx: Context): Server[] {
  const servers = new Map<string, Server>();
  for (const scope of ["project", "user"] as const) {
    for (const assistant of ASSISTANTS) {
      for (const file of assistant.mcp ? [assistant.mcp, ...(assistant.mcp.others ?? [])] : []) {
        for (const place of file[scope]) {
          const path = scope === "project" ? join(ctx.workspace, place) : userPath(assistant, place, ctx);
          for (const server of serversIn(path, file, scope, ctx))
            servers.getOrInsert(server.name.toLowerCase(), server);
        }
      }
    }
  }
  servers.delete("perseus");
  return [...servers.values()].slice(0, MAX_SERVERS);
}
