import type { Document, YAMLSeq } from "yaml";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { editText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder, realPath } from "../../system/files.ts";
import { capLines, table } from "../../text/markdown.ts";
import { formatTimestamp } from "../../text/time.ts";
import { mendSpacing, parseYamlDocument, yamlLibrary } from "../../text/yaml.ts";
import { formatYaml, isOnlyComments } from "../../text/yaml-write.ts";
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
import { countLines } from "./story.ts";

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

/** Edits the YAML document rather than its values, which keeps comments, quoting and unknown keys. */
function editManifest(ctx: Context, change: (entries: YAMLSeq, present: Subscription[]) => void): void {
  const file = ctx.setting(NARRATIVE.manifest);
  const edit = (text: string): string => {
    const present = parseManifest(text, file, ctx);
    const isBlank = isOnlyComments(text);
    const source = isBlank ? `${text.trim()}\nversion: ${MANIFEST_VERSION}\n`.trimStart() : mendSpacing(text);
    const document: Document = parseYamlDocument(source, { file });
    const { isSeq, isNode, YAMLSeq } = yamlLibrary();
    const written = document.get("subscriptions", true);
    const entries = isSeq(written) ? written : new YAMLSeq();
    if (entries !== written && isNode(written)) entries.commentBefore = written.comment;
    document.set("subscriptions", entries);
    change(entries, present);
    entries.flow = entries.items.length === 0;
    return document.toString({ lineWidth: 0, indentSeq: !/^- /m.test(text) });
  };
  ctx.locked(realPath(file), () => editText(file, edit, { private: true }));
}

export function subscribe({ alias, path: typed }: ArgsOf<typeof subscribeCommand>, ctx: Context): Report {
  if (!/^[\w-]+$/.test(alias)) {
    throw new Failure(`"${alias}" is not a valid alias`, { hint: "Use letters, digits, `_` and `-`.", exitCode: 2 });
  }
  const path = realPath(ctx.path(typed));
  const entry = { alias, path, enabled: true };
  editManifest(ctx, (entries, present) => {
    if (present.some((other) => other.alias === alias)) {
      const hint = "Choose another alias, or unsubscribe first.";
      throw new Failure(`the subscription "${alias}" already exists`, { hint, exitCode: 2 });
    }
    const twin = present.find((other) => other.path === path);
    if (twin) ctx.warn(`${path} is already subscribed as "${twin.alias}"`);
    entries.add(parseYamlDocument(formatYaml(entry), { file: "" }).contents);
  });
  if (!isFolder(path)) ctx.warn(`${path} does not exist as a folder; the subscription is kept for when it does`);
  return { data: entry, text: () => `Subscribed ${alias}: ${path}` };
}

export function unsubscribe({ alias }: ArgsOf<typeof unsubscribeCommand>, ctx: Context): Report {
  editManifest(ctx, (entries) => {
    const kept = entries.items.filter((item) => !yamlLibrary().isMap(item) || item.get("alias") !== alias);
    if (kept.length === entries.items.length) throw unknownAlias(alias);
    entries.items = kept;
  });
  return { data: { alias }, text: () => `Unsubscribed ${alias}.` };
}
