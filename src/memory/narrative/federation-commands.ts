import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { editText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder, realPath } from "../../system/files.ts";
import { capLines, table } from "../../text/markdown.ts";
import { formatTimestamp } from "../../text/time.ts";
import { isYamlMap, mendSpacing, parseYamlMap, type YamlValue } from "../../text/yaml.ts";
import { removeYamlKey, setYamlFields, setYamlKey } from "../../text/yaml-edit.ts";
import { countLines } from "./editor.ts";
import type { listCommand, pullCommand, subscribeCommand, unsubscribeCommand } from "./feature.ts";
import {
  MANIFEST_VERSION,
  parseManifest,
  readSubscribed,
  readSubscriptions,
  type Subscription,
  unknownAlias,
} from "./federation.ts";
import { NARRATIVE } from "./settings.ts";
import { isStale } from "./store.ts";

const MAX_LISTED = 200;

function report(subscriptions: readonly Subscription[], none: string, ctx: Context): Report {
  const data = subscriptions.map((subscription) => {
    const found = readSubscribed(subscription, ctx);
    const known = { ...subscription, path: subscription.path ?? null };
    if (typeof found === "string") return { ...known, status: "error", error: found, line_count: null, mtime: null };
    const status = isStale(found, ctx) ? "stale" : "ok";
    const mtime = formatTimestamp(found.updated, ctx.zone);
    return { ...known, status, error: null, line_count: countLines(found.text), mtime };
  });
  const rows = data.map(({ alias, path, enabled, status, error, line_count }) => [
    alias,
    (error ? `⚠ unavailable: ${error}` : status) + (enabled ? "" : " (disabled)"),
    String(line_count ?? ""),
    path ?? "",
  ]);
  const lines = table(["Alias", "Status", "Lines", "Path"], rows).split("\n");
  return { data, text: () => (rows.length > 0 ? capLines(lines, MAX_LISTED + 2, "\n").join("\n") : none) };
}

export function list(_args: ArgsOf<typeof listCommand>, ctx: Context): Report {
  return report(readSubscriptions(ctx), "No subscriptions. `perseus memory federation subscribe` adds one.", ctx);
}

export function pull(_args: ArgsOf<typeof pullCommand>, ctx: Context): Report {
  const enabled = readSubscriptions(ctx).filter((subscription) => subscription.enabled);
  return report(enabled, "No enabled subscriptions.", ctx);
}

function editManifest(
  ctx: Context,
  change: (text: string, entries: YamlValue[], present: Subscription[]) => string,
): void {
  const file = ctx.setting(NARRATIVE.manifest);
  const edit = (text: string): string => {
    const present = parseManifest(text, file, ctx);
    const { subscriptions, version } = parseYamlMap(text, { file });
    const isNew = subscriptions === undefined && version === undefined;
    const source = isNew ? setYamlFields(text, { version: MANIFEST_VERSION }, { file }) : mendSpacing(text);
    const edited = change(source, (subscriptions ?? []) as YamlValue[], present);
    // An edit that left it unreadable is never saved.
    parseYamlMap(edited, { file });
    return edited;
  };
  ctx.locked(realPath(file), () => editText(file, edit, { private: true }));
}

export function subscribe({ alias, path: typed }: ArgsOf<typeof subscribeCommand>, ctx: Context): Report {
  if (!/^[\w-]+$/.test(alias)) {
    throw new Failure(`"${alias}" is not a valid alias`, { hint: "Use letters, digits, `_` and `-`.", exitCode: 2 });
  }
  const path = realPath(ctx.path(typed));
  const entry = { alias, path, enabled: true };
  editManifest(ctx, (text, entries, present) => {
    if (present.some((other) => other.alias === alias)) {
      const hint = "Choose another alias, or unsubscribe first.";
      throw new Failure(`the subscription "${alias}" already exists`, { hint, exitCode: 2 });
    }
    const twin = present.find((other) => other.path === path);
    if (twin) ctx.warn(`${path} is already subscribed as "${twin.alias}"`);
    if (entries.length === 0) return setYamlKey(text, ["subscriptions"], [entry], "\n");
    return setYamlKey(text, ["subscriptions", entries.length], entry, "\n");
  });
  if (!isFolder(path)) ctx.warn(`${path} does not exist as a folder; the subscription is kept for when it does`);
  return { data: entry, text: () => `Subscribed ${alias}: ${path}` };
}

export function unsubscribe({ alias }: ArgsOf<typeof unsubscribeCommand>, ctx: Context): Report {
  editManifest(ctx, (text, entries) => {
    const places = entries.flatMap((entry, index) => (isYamlMap(entry) && entry.alias === alias ? index : []));
    if (places.length === 0) throw unknownAlias(alias);
    const rest = places.reduceRight((soFar, index) => removeYamlKey(soFar, ["subscriptions", index]) ?? soFar, text);
    return places.length < entries.length ? rest : setYamlKey(rest, ["subscriptions"], [], "\n");
  });
  return { data: { alias }, text: () => `Unsubscribed ${alias}.` };
}
