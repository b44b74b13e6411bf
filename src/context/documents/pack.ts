import { assistantName } from "../../core/assistant-files.ts";
import type { Context } from "../../core/context.ts";
import { confinedPath, suppliedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath, expandPath } from "../../core/workspace.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { Failure } from "../../system/failure.ts";
import { exists, fileFacts, isFolder } from "../../system/files.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { parseBoolean, parseNumber } from "../../text/scalars.ts";
import { isYamlMap, lineOfKey, parseYamlMap, textOf, type YamlMap, type YamlValue } from "../../text/yaml.ts";
import { DEFAULT_TRUST_PROFILE, PROFILE_OUTPUTS, TRUST_PROFILES } from "./profiles.ts";

export const PACK_VERSION = 1;
const MAX_PACK_BYTES = 256 * 1024;
const MAX_ENTRIES = 100;
// Finding a line parses the file again, so only the first problems are given one.
const MAX_PLACED_PROBLEMS = 20;
const PACK_KEYS = ["version", "name", "profile", "trust_profile", "renders", "synthesis"];
const RENDER_KEYS = ["name", "source", "output", "assistant", "block", "budget"];

/** Paths are as the pack writes them. */
export interface PackRender {
  name: string;
  source: string;
  output: string;
  assistant: string | undefined;
  block: boolean;
  budget: number | undefined;
  sourceExists: boolean;
}

export interface PackSynthesis {
  name: string;
  question: string | undefined;
  sources: { path: string; exists: boolean }[];
  enabled: boolean;
}

/** As much of a pack as could be read, with all that is wrong in it. */
export interface Pack {
  version?: number;
  name?: string;
  profile?: string;
  trustProfile?: string;
  renders: PackRender[];
  synthesis: PackSynthesis[];
  errors: Failure[];
  /** On request, because placing them loads the YAML library. */
  warnings(): Failure[];
}

type Keys = readonly (string | number)[];

interface Problem {
  keys: Keys;
  message: string;
  hint: string | undefined;
}

/** Reads fields and notes what is wrong with them, so that one run reports everything. */
class Checker {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];

  error(keys: Keys, message: string, hint: string): undefined {
    this.errors.push({ keys, message, hint });
  }

  attempt<T>(problems: Problem[], keys: Keys, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems.push({ keys, message: error.message, hint: error.details.hint });
      return undefined;
    }
  }

  /** Other keys are the user's to add; only a likely slip for one of ours is pointed out. */
  slips(map: YamlMap, at: Keys, known: readonly string[]): void {
    for (const key of Object.keys(map)) {
      const near = known.includes(key) ? undefined : nearMiss(key, known);
      if (!near) continue;
      this.warnings.push({ keys: [...at, key], message: `unknown key \`${key}\``, hint: `Did you mean \`${near}\`?` });
    }
  }

  choice(map: YamlMap, key: string, choices: readonly string[]): string | undefined {
    const value = map[key] ?? undefined;
    const found = choices.find((choice) => choice === assistantName(textOf(value) ?? ""));
    if (found || value === undefined) return found;
    return this.error([key], `unknown \`${key}\` ${JSON.stringify(value)}`, `Use one of ${choices.join(", ")}.`);
  }

  flag(map: YamlMap, at: Keys, key: string): boolean {
    const value = parseBoolean(String(map[key] ?? "false"));
    return value ?? this.error([...at, key], `\`${key}\` must be true or false`, "Write one of those words.") ?? false;
  }

  bytes(map: YamlMap, at: Keys, key: string): number | undefined {
    if ((map[key] ?? undefined) === undefined) return undefined;
    const value = parseNumber(String(map[key])) ?? 0;
    if (Number.isInteger(value) && value > 0) return value;
    return this.error([...at, key], `\`${key}\` must be a whole number of bytes`, "Write one such as 8000.");
  }

  path(map: YamlMap, at: Keys, key: string): string | undefined {
    const value = textOf(map[key]);
    if (value?.trim() && !value.includes("\0")) return value;
    return this.error(at, `this entry has no \`${key}\` path`, `Add \`${key}:\` and a path from the workspace.`);
  }

  entries(map: YamlMap, key: string): [at: Keys, entry: YamlMap, number: number][] {
    const list: YamlValue = map[key] ?? [];
    if (!Array.isArray(list)) this.error([key], `\`${key}\` must be a list`, "Start each entry with `- `.");
    else if (list.length > MAX_ENTRIES) this.error([key], `\`${key}\` has over ${MAX_ENTRIES} entries`, "Remove some.");
    else {
      return list.flatMap((entry, index) => {
        if (isYamlMap(entry)) return [[[key, index], entry, index + 1]];
        return this.error([key, index], `an entry of \`${key}\` must be a map`, "Write `key: value` lines.") ?? [];
      });
    }
    return [];
  }
}

function readRenders(map: YamlMap, check: Checker, ctx: Context): PackRender[] {
  const listed = map.renders ?? [];
  if (Array.isArray(listed) && listed.length === 0) {
    check.error(["renders"], "`renders` is missing or empty", "Add an entry with a `source` and an `output`.");
  }
  const sourceOfOutput = new Map<string, string>();
  return check.entries(map, "renders").flatMap(([at, entry, number]) => {
    check.slips(entry, at, RENDER_KEYS);
    const source = check.path(entry, at, "source");
    const output = check.path(entry, at, "output");
    if (source === undefined || output === undefined) return [];
    const from = check.attempt(check.errors, [...at, "source"], () => confinedPath(source, ctx.workspace, ctx));
    const to = check.attempt(check.errors, [...at, "output"], () => checkedOutput(output, ctx));
    const sourceExists = from !== undefined && fileFacts(from)?.isFile() === true;
    if (from && !sourceExists) {
      check.error([...at, "source"], `the source file ${source} is not found`, "Create it, or correct the path.");
    }
    if (from && to) {
      const clash = from === to ? "is its own source" : "is already written from another source";
      if (from === to || (sourceOfOutput.get(to) ?? from) !== from) {
        check.error([...at, "output"], `the output ${output} ${clash}`, "Give each source an output of its own.");
      }
      sourceOfOutput.set(to, from);
    }
    const name = textOf(entry.name) ?? `render-${number}`;
    const block = check.flag(entry, at, "block");
    const budget = check.bytes(entry, at, "budget");
    return [{ name, source, output, assistant: textOf(entry.assistant), block, budget, sourceExists }];
  });
}

function readSynthesis(map: YamlMap, check: Checker, ctx: Context): PackSynthesis[] {
  return check.entries(map, "synthesis").map(([at, entry, number]) => {
    const sources = [entry.sources ?? []].flat().flatMap((path, index) => {
      const keys = [...at, "sources", index];
      if (typeof path !== "string")
        return check.error(keys, "a source must be a path", "Write one on each line.") ?? [];
      const real = check.attempt(check.warnings, keys, () => confinedPath(path, ctx.workspace, ctx));
      const found = real !== undefined && exists(real);
      if (real && !found) {
        check.warnings.push({ keys, message: `the synthesis source ${path} is not found`, hint: "Check the path." });
      }
      return [{ path, exists: found }];
    });
    const name = textOf(entry.name) ?? `synthesis-${number}`;
    return { name, question: textOf(entry.question), sources, enabled: check.flag(entry, at, "enabled") };
  });
}

/** Throws when the file cannot be read as a YAML map. Every other problem is in the result. */
export function readPack(path: string, ctx: Context): Pack {
  const file = displayPath(path, ctx.workspace);
  const text = readText(suppliedPath(path, ctx), MAX_PACK_BYTES);
  const map = parseYamlMap(text, { file });
  const check = new Checker();
  const placed = (problems: Problem[]): Failure[] =>
    problems.map(({ keys, message, hint }, index) => {
      const line = index < MAX_PLACED_PROBLEMS ? (lineOfKey(text, keys) ?? 1) : undefined;
      return new Failure(message, { place: { file, line }, hint });
    });
  const version = parseNumber(String(map.version));
  if (version !== PACK_VERSION) {
    const hint = `This release reads \`version: ${PACK_VERSION}\`.`;
    check.error(["version"], `\`version\` is ${map.version ? JSON.stringify(map.version) : "missing"}`, hint);
  }
  check.slips(map, [], PACK_KEYS);
  return {
    version,
    name: textOf(map.name),
    profile: check.choice(map, "profile", [...PROFILE_OUTPUTS.keys()]),
    trustProfile: check.choice(map, "trust_profile", TRUST_PROFILES) ?? DEFAULT_TRUST_PROFILE,
    renders: readRenders(map, check, ctx),
    synthesis: readSynthesis(map, check, ctx),
    errors: placed(check.errors),
    warnings: () => placed(check.warnings),
  };
}

/** The real path of an output that a pack may name. */
export function checkedOutput(typed: string, ctx: Context): string {
  const real = guardedPath(expandPath(typed, ctx.workspace, ctx.home), "pack", ctx);
  if (!isFolder(real)) return real;
  throw new Failure(`the output ${typed} is a folder`, {
    hint: "Name a file that an assistant reads, such as AGENTS.md.",
  });
}
