import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { editText, readTextIfPresent } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder } from "../../system/files.ts";
import { withForeignLock } from "../../system/foreign-lock.ts";
import { refusedByHermes } from "../../text/hermes-scan.ts";
import { oneLine } from "../../text/markdown.ts";
import { parseNumber } from "../../text/scalars.ts";
import { isYamlMap, parseYamlMap, textOf } from "../../text/yaml.ts";

const SEPARATOR = "\n§\n";
const STORES = {
  "hermes-memory": { name: "MEMORY.md", key: "memory_char_limit", limit: 2200 },
  "hermes-user": { name: "USER.md", key: "user_char_limit", limit: 1375 },
} as const;

export interface Placement {
  status: "added" | "present" | "refused";
  /** Why it was refused, with the remedy. */
  reason?: string;
}

function sizeLimit(home: string, key: string): number | undefined {
  const file = join(home, "config.yaml");
  const { memory } = parseYamlMap(readTextIfPresent(file) ?? "", { file });
  return isYamlMap(memory) ? parseNumber(textOf(memory[key]) ?? "") : undefined;
}

/** Adds each text that fits, in order. In a dry run it only says which would. */
export function addToHermes(target: keyof typeof STORES, texts: readonly string[], ctx: Context): Placement[] {
  const home = configuredHermesHome(ctx);
  if (!isFolder(home))
    throw new Failure(`there is no Hermes home at ${home}`, { hint: "Set HERMES_HOME, or leave out --to." });
  const { name, key, limit: usualLimit } = STORES[target];
  const path = join(home, "memories", name);
  const limit = sizeLimit(home, key) ?? usualLimit;
  let placements: Placement[] = [];
  const edit = (stored: string): string => {
    const entries = stored
      .split(SEPARATOR)
      .map((entry) => entry.trim())
      .filter(Boolean);
    const before = entries.length;
    placements = texts.map((text): Placement => {
      if (entries.includes(text)) return { status: "present" };
      const words = /^§$/m.exec(text)?.[0] ?? refusedByHermes(text, "memory");
      if (words) {
        const cause = words.length === 1 && words !== "§" ? "an invisible character" : `"${oneLine(words, 60)}"`;
        return { status: "refused", reason: `Hermes would block it for ${cause}. Reword it in the log.` };
      }
      const size = [...[...entries, text].join(SEPARATOR)].length;
      if (size > limit)
        return {
          status: "refused",
          reason: `${name} would have ${size} of ${limit} characters. Shorten it, or raise Hermes's \`memory.${key}\`.`,
        };
      entries.push(text);
      return { status: "added" };
    });
    return entries.length > before ? entries.join(SEPARATOR) : stored;
  };
  if (ctx.isDryRun) edit(readTextIfPresent(path) ?? "");
  else if (texts.length > 0) withForeignLock(`${path}.lock`, () => editText(path, edit, { private: true }));
  return placements;
}
