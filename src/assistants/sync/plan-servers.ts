import { readConfig, removeConfigKey, setConfigKey } from "../../text/config-edit.ts";
import { editRawBytes } from "../../text/decode.ts";
import { valueAt } from "../../text/key-path.ts";
import { type Adapter, serverLists } from "./adapters.ts";
import { digestOf, digestOfEntry } from "./manifest.ts";
import type { Plan } from "./plan.ts";
import { type Edit, fileAmong, planEdit } from "./plan-shared.ts";
import type { Translation } from "./translate.ts";
import type { ServerEntries } from "./translate-servers.ts";

// Sync's entries in a list of MCP servers.

function serversEdit(plan: Plan, key: string[], entries: ServerEntries): Edit {
  const { servers: written } = plan.manifest;
  return (bytes, path, mayReplace) => {
    const recorded = [...written.keys()]
      .filter((id) => id.startsWith(`${path}#`))
      .map((id) => id.slice(path.length + 1));
    const names = new Set([...Object.keys(entries), ...recorded]);
    if (names.size === 0) return bytes;
    const isUnfinished = plan.unfinished.get(path) === digestOf(bytes);
    return editRawBytes(bytes, path, (original) => {
      const data = readConfig(original, path);
      let text = original;
      for (const name of names) {
        const [id, wanted, found] = [`${path}#${name}`, entries[name], valueAt(data, [...key, name])];
        const isOurs = found === undefined || written.get(id) === digestOfEntry(found);
        if (wanted === undefined) {
          if (plan.unread.length > 0) continue;
          if (isOurs) text = removeConfigKey(text, [...key, name], path);
          written.delete(id);
        } else if (Bun.deepEquals(found, wanted)) written.set(id, digestOfEntry(wanted));
        else if (
          isOurs ||
          (isUnfinished && written.has(id)) ||
          mayReplace(written.has(id) ? "hand-edited" : "hand-written", `the server ${name}`)
        ) {
          text = setConfigKey(text, [...key, name], wanted, path);
          written.set(id, digestOfEntry(wanted));
        }
      }
      return text;
    });
  };
}

export function planServers(plan: Plan, { servers }: Translation, adapters: readonly Adapter[]): void {
  const stillServed = adapters.flatMap(serverLists).flatMap(({ files = [] }) => files);
  for (const adapter of [...plan.selected, ...plan.dropped]) {
    const translated = servers.get(adapter.name);
    for (const [index, { files = [], key = ["mcpServers"] }] of serverLists(adapter).entries()) {
      const file = fileAmong(files, plan.disk);
      // A dropped target leaves alone a file that another still uses.
      if (file === undefined || (!translated && stillServed.includes(file))) continue;
      const entries = translated?.[index] ?? {};
      planEdit(plan, file, Object.keys(entries).length > 0, serversEdit(plan, key, entries));
    }
  }
}
