import { dirname } from "node:path";
import type { Context } from "../../core/context.ts";
import type { DirectiveLint } from "../../core/definitions.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { expandPath } from "../../core/workspace.ts";
import { catchFailure, describeError, Failure } from "../../system/failure.ts";
import { isFolder, realPath } from "../../system/files.ts";
import { parseBoolean } from "../../text/scalars.ts";
import { isYamlMap, parseYamlMap, textOf } from "../../text/yaml.ts";
import { NARRATIVE } from "./settings.ts";
import { type Narrative, narrativePath, readNarrative } from "./store.ts";

export const MANIFEST_VERSION = 1;

const MAX_MANIFEST_BYTES = 1024 * 1024;

export interface Subscription {
  alias: string;
  /** With links resolved. Undefined when the entry names no folder. */
  path: string | undefined;
  enabled: boolean;
}

export function parseManifest(text: string, file: string, ctx: Context): Subscription[] {
  const { version, subscriptions = null } = parseYamlMap(text, { file });
  if (Number(version) > MANIFEST_VERSION) {
    throw new Failure(`the manifest is in format ${version}`, { place: { file }, hint: "Upgrade Perseus." });
  }
  if (subscriptions !== null && !Array.isArray(subscriptions)) {
    throw new Failure("`subscriptions` must be a list", { place: { file }, hint: "Start each entry with `- alias:`." });
  }
  return (subscriptions ?? []).flatMap((entry, index) => {
    const { alias, path, enabled } = isYamlMap(entry) ? entry : ({} as Record<string, undefined>);
    if (typeof alias !== "string") {
      ctx.warn(`${file}: skipped subscription ${index + 1}. Give it an \`alias\`.`);
      return [];
    }
    const typed = textOf(path);
    return {
      alias,
      path: typed ? realPath(expandPath(typed, dirname(file), ctx.home)) : undefined,
      // A word that is neither yes nor no keeps the other project out.
      enabled: parseBoolean(textOf(enabled) ?? "true") ?? false,
    };
  });
}

export function readSubscriptions(ctx: Context): Subscription[] {
  const file = ctx.setting(NARRATIVE.manifest);
  return parseManifest(readTextIfPresent(file, MAX_MANIFEST_BYTES) ?? "", file, ctx);
}

/** The narrative as that workspace's own config finds it, or the reason why there is none. */
export function readSubscribed(
  { path }: Subscription,
  ctx: Context,
  beforeReading?: (file: string) => void,
): Narrative | string {
  if (path === undefined) return "it has no `path`. Give it the folder of a workspace on this machine.";
  return catchFailure(() => {
    const other = ctx.inWorkspace(path);
    const file = narrativePath(other);
    beforeReading?.(file);
    const missing = isFolder(path)
      ? `${path} has no narrative. \`perseus checkpoint\` there starts one.`
      : `${path} does not exist. Subscribe again with the right path.`;
    return readNarrative(other, file) ?? missing;
  }, describeError);
}

export function unknownAlias(alias: string): Failure {
  return new Failure(`there is no subscription "${alias}"`, { hint: "`perseus memory federation list` shows them." });
}

export const lintMemory: DirectiveLint = ({ alias }, ctx) => {
  const isKnown = typeof alias !== "string" || readSubscriptions(ctx).some((entry) => entry.alias === alias);
  return isKnown ? [] : [unknownAlias(alias)];
};
