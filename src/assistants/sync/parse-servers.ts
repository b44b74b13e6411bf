import { invalid, NAME } from "../../services/assistants/parse-documents.ts";
import type { Server } from "../../services/assistants/sources.ts";
import type { Failure } from "../../system/failure.ts";
import { readConfig } from "../../text/config-edit.ts";
import { isJsonMap, type Json } from "../../text/key-path.ts";

/** The common `mcpServers` map, in JSON or YAML. */
export function parseServers(text: string, file: string): Server[] {
  const refuse = (key: string, problem: string): Failure =>
    invalid(text, file, key, problem, 'Write {"mcpServers": {"NAME": {"command": "…", "args": [], "env": {}}}}.');
  const data = readConfig(text, file);
  const servers = data.mcpServers ?? data.servers ?? (Object.keys(data).length === 0 ? {} : null);
  if (!isJsonMap(servers)) throw refuse("mcpServers", "`mcpServers` must be a map of servers");
  return Object.entries(servers).map(([name, entry]) => {
    if (!NAME.test(name) || !isJsonMap(entry)) throw refuse(name, `${JSON.stringify(name)} is not a valid server`);
    const { command, args = [], env = {}, url, headers = {}, ...others } = entry;
    const texts = (map: Json): Record<string, string> => {
      if (!isJsonMap(map)) throw refuse(name, `\`env\` and \`headers\` of ${name} must be maps`);
      return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, String(value ?? "")]));
    };
    if (!Array.isArray(args)) throw refuse(name, `\`args\` of ${name} must be a list`);
    const rest = { name, file, args: args.map(String), env: texts(env), headers: texts(headers), others };
    if (typeof command === "string") return { ...rest, command };
    if (typeof url === "string") return { ...rest, url };
    throw refuse(name, `the server ${name} has no \`command\` or \`url\``);
  });
}
