import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { isYamlMap, parseYamlMap, textOf, textsOf, type YamlMap } from "../../text/yaml.ts";

/** What Keryx needs of Hermes's own config.yaml. */
export interface HermesConfig {
  path: string;
  /** The profile that Hermes gives to every unassigned task that is ready. */
  defaultAssignee: string | undefined;
  plugin: "enabled" | "disabled" | "unlisted";
}

export function readHermesConfig(ctx: Context): HermesConfig {
  const path = join(configuredHermesHome(ctx), "config.yaml");
  const values = parseYamlMap(readTextIfPresent(path) ?? "", { file: path });
  const section = (name: string): YamlMap => (isYamlMap(values[name]) ? values[name] : {});
  const plugin = (["disabled", "enabled"] as const).find((list) => textsOf(section("plugins")[list]).includes("keryx"));
  const defaultAssignee = textOf(section("kanban").default_assignee)?.trim() || undefined;
  return { path, defaultAssignee, plugin: plugin ?? "unlisted" };
}
