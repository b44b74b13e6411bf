import type { Context } from "../../core/context.ts";
import { confinedPath, suppliedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath, expandPath } from "../../core/workspace.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { catchFailure, Failure } from "../../system/failure.ts";
import { fileFacts, isFolder } from "../../system/files.ts";
import { parseBoolean, parseNumber } from "../../text/scalars.ts";
import { isYamlMap, parseYamlMap, textOf, type YamlMap, type YamlValue } from "../../text/yaml.ts";
import type { Target } from "./targets.ts";

export const PACK_VERSION = 1;
const MAX_PACK_BYTES = 256 * 1024;
export const MAX_ENTRIES = 100;

export interface RenderTarget extends Target {
  name: string;
  output: string;
  assistant: string | undefined;
}

/** Its paths are as the pack writes them. */
export interface PackRender extends RenderTarget {
  sourceExists: boolean;
}

export interface Fault {
  keys: readonly (string | number)[];
  message: string;
  hint?: string;
}

export function openPack(path: string, ctx: Context): { text: string; file: string; map: YamlMap } {
  const file = displayPath(path, ctx.workspace);
  const text = readText(suppliedPath(path, ctx), MAX_PACK_BYTES);
  return { text, file, map: parseYamlMap(text, { file }) };
}

export const isPath = (value: unknown): value is string => typeof value === "string" && /^(?=\s*\S)[^\0]*$/.test(value);
export const flagIn = (value: unknown): boolean | undefined => parseBoolean(String(value ?? false));

export function bytesIn(value: unknown): number | undefined {
  const bytes = parseNumber(String(value)) ?? 0;
  return Number.isInteger(bytes) && bytes > 0 ? bytes : undefined;
}

export function entriesOf(list: YamlValue | undefined): [index: number, entry: YamlMap][] {
  if (!Array.isArray(list) || list.length > MAX_ENTRIES) return [];
  return list.flatMap((entry, index) => (isYamlMap(entry) ? [[index, entry]] : []));
}

/** Notes a failure, so that one run reports everything. */
export function attempt<T>(faults: Fault[], keys: Fault["keys"], work: () => T): T | undefined {
  return catchFailure(work, ({ message, details }) => void faults.push({ keys, message, hint: details.hint }));
}

/** The entries that can be read. `faults` gains what is wrong with the files that they name. */
export function readRenders(map: YamlMap, faults: Fault[], ctx: Context): PackRender[] {
  const sourceOfOutput = new Map<string, string>();
  return entriesOf(map.renders).flatMap(([index, entry]) => {
    const { source, output } = entry;
    if (!isPath(source) || !isPath(output)) return [];
    const at = (key: string): Fault["keys"] => ["renders", index, key];
    const fault = (key: string, message: string, hint: string): number => faults.push({ keys: at(key), message, hint });
    const from = attempt(faults, at("source"), () => confinedPath(source, ctx.workspace, ctx));
    const to = attempt(faults, at("output"), () => checkedOutput(output, ctx));
    const sourceExists = from !== undefined && fileFacts(from)?.isFile() === true;
    if (from && !sourceExists)
      fault("source", `the source file ${source} is not found`, "Create it, or correct the path.");
    if (from && to) {
      const clash = from === to ? "is its own source" : "is already written from another source";
      if (from === to || (sourceOfOutput.get(to) ?? from) !== from)
        fault("output", `the output ${output} ${clash}`, "Give each source an output of its own.");
      sourceOfOutput.set(to, from);
    }
    const [block, budget] = [flagIn(entry.block), bytesIn(entry.budget)];
    if (block === undefined || (!budget && (entry.budget ?? null) !== null)) return [];
    const name = textOf(entry.name) ?? `render-${index + 1}`;
    return [{ name, source, output, assistant: textOf(entry.assistant), block, budget, sourceExists }];
  });
}

/** For `render`, which loads the schema only to say why a pack cannot be followed. */
export function validRenders(path: string, ctx: Context): PackRender[] {
  const { map } = openPack(path, ctx);
  const faults: Fault[] = [];
  const renders = readRenders(map, faults, ctx);
  const isWhole = renders.length > 0 && renders.length === map.renders?.length && faults.length === 0;
  if (isWhole && parseNumber(String(map.version)) === PACK_VERSION) return renders;
  const { readPack } = require("./pack-check.ts") as typeof import("./pack-check.ts");
  throw readPack(path, ctx).errors[0];
}

/** The real path of an output that a pack may name. */
export function checkedOutput(typed: string, ctx: Context): string {
  const real = guardedPath(expandPath(typed, ctx.workspace, ctx.home), "pack", ctx);
  if (!isFolder(real)) return real;
  throw new Failure(`the output ${typed} is a folder`, {
    hint: "Name a file that an assistant reads, such as AGENTS.md.",
  });
}
