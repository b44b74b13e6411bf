// The collectors that are configured, and how far each has come.

import { join } from "node:path";
import { writtenValue } from "../../core/config-file.ts";
import type { Context } from "../../core/context.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { parseBoolean, parseNumber } from "../../text/scalars.ts";
import { MINUTE_MS, parseTimestamp, UTC } from "../../text/time.ts";
import type { YamlMap } from "../../text/yaml.ts";
import { keryxFolder } from "../board/places.ts";
import { type Doc, SCHEMAS } from "../cards/schemas.ts";
import { sourceOf } from "../cards/vocabulary.ts";
import { workspaceTag } from "./scope.ts";
import { LOOP } from "./settings.ts";

export const OWN_SOURCE = "perseus";
export const ASSISTANT_SOURCE = "assistant";
export const GITHUB_SOURCE = "github";
const DEFAULT_TIMEOUT_SECONDS = 120;
const MAX_TIMEOUT_SECONDS = 3600;
const MAX_EVERY_MINUTES = 525_600;
const FIELDS = ["name", "command", "every_minutes", "timeout_s", "enabled"];

export type CollectorState = Doc<"collector-state">;

/** What one run of a collector gives. */
export interface Batch {
  cards: unknown[];
  /** Idempotency keys. */
  withdraw?: string[];
  cursor?: CollectorState["committed_cursor"];
  errors?: string[];
}

export interface Collector {
  source: string;
  builtIn?: "signals" | "github";
  /** Empty for a built-in one. */
  command: string[];
  enabled: boolean;
  everyMinutes: number;
  timeoutSeconds: number;
  statePath: string;
  /** What is wrong with its entry. It then never runs, and the others still do. */
  problem?: string;
}

/** One entry of `keryx.collectors`. Its name is added to `taken`. */
export function readEntry(entry: YamlMap, index: number, taken: string[]): Omit<Collector, "statePath"> {
  const name = typeof entry.name === "string" ? sourceOf(entry.name.toLowerCase()) : "";
  const command = [entry.command ?? []].flat();
  const enabled = parseBoolean(String(entry.enabled ?? true));
  const everyMinutes = parseNumber(String(entry.every_minutes ?? 0)) ?? -1;
  const timeoutSeconds = parseNumber(String(entry.timeout_s ?? DEFAULT_TIMEOUT_SECONDS)) ?? 0;
  const isNamed = /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name);
  const stray = Object.keys(entry).find((key) => !FIELDS.includes(key));
  const checks: [isSound: boolean, problem: string][] = [
    [isNamed, "needs a `name` of letters, digits, - and _"],
    [!taken.includes(name), `cannot use the name ${name}, which is taken`],
    [command.length > 0 && command.every((word) => typeof word === "string"), "needs a `command` as a list of words"],
    [enabled !== undefined, "needs true or false for `enabled`"],
    [everyMinutes >= 0 && everyMinutes <= MAX_EVERY_MINUTES, `needs 0 to ${MAX_EVERY_MINUTES} for \`every_minutes\``],
    [
      timeoutSeconds > 0 && timeoutSeconds <= MAX_TIMEOUT_SECONDS,
      `needs 1 to ${MAX_TIMEOUT_SECONDS} for \`timeout_s\``,
    ],
    [stray === undefined, `has the unknown field \`${stray}\``],
  ];
  const problem = checks.find(([isSound]) => !isSound)?.[1];
  taken.push(name);
  return {
    source: isNamed ? name : `entry-${index + 1}`,
    command: command as string[],
    enabled: enabled ?? true,
    everyMinutes,
    timeoutSeconds,
    problem: problem && `entry ${index + 1} of \`${LOOP.collectors.key}\` ${problem}`,
  };
}

export function listCollectors(ctx: Context): Collector[] {
  // Two projects may each define a collector of one name, and must not share its cursor.
  const isLocal = Boolean(writtenValue(ctx.config.local, LOOP.collectors)) && !ctx.config.awaitsTrust(LOOP.collectors);
  const statePath = (source: string, perWorkspace: boolean): string =>
    join(keryxFolder(ctx), "collectors", `${source}${perWorkspace ? `.${workspaceTag(ctx)}` : ""}.json`);
  const own: Collector = {
    source: OWN_SOURCE,
    builtIn: "signals",
    command: [],
    enabled: ctx.setting(LOOP.ownSignals),
    everyMinutes: 0,
    timeoutSeconds: 0,
    statePath: statePath(OWN_SOURCE, true),
  };
  const github: Collector = {
    ...own,
    source: GITHUB_SOURCE,
    builtIn: "github",
    enabled: true,
    statePath: statePath(GITHUB_SOURCE, true),
  };
  const builtIn = ctx.setting(LOOP.github) ? [own, github] : [own];
  const taken = [ASSISTANT_SOURCE, ...builtIn.map(({ source }) => source)];
  const entries = ctx.setting(LOOP.collectors).map((entry, index) => readEntry(entry, index, taken));
  return [...builtIn, ...entries.map((entry) => ({ ...entry, statePath: statePath(entry.source, isLocal) }))];
}

const STATE = new StoredJson<CollectorState>({
  version: { schema: "keryx.collector_state.v1" },
  shape: SCHEMAS["collector-state"],
  remedy: "Correct it, or remove it to collect from the start.",
  indent: 2,
});

export function readState({ source, statePath }: Collector): CollectorState {
  const start = { committed_cursor: null, last_success_at: null, exact_dismissed_external_ids: [] };
  return STATE.read(statePath) ?? { schema: "keryx.collector_state.v1", source, ...start };
}

export function writeState({ statePath }: Collector, state: CollectorState): void {
  STATE.write(statePath, state);
}

/** In milliseconds. Undefined when every round runs it. */
export function nextRun({ everyMinutes }: Collector, state: CollectorState): number | undefined {
  const last = parseTimestamp(String(state.diagnostic_metadata?.last_run_at), UTC);
  return last === undefined || everyMinutes <= 0 ? undefined : last + everyMinutes * MINUTE_MS;
}
