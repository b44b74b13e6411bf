import { join } from "node:path";
import { exists, fileFacts, isInside, realPath } from "../system/files.ts";
import { removeFile } from "../system/writes.ts";
import { sha256 } from "../text/scalars.ts";
import type { YamlValue } from "../text/yaml.ts";
import { Identity, type Site } from "./identity.ts";
import { type Locations, readsEnvironment, resolveSettingPath } from "./setting-paths.ts";
import type { Setting } from "./settings.ts";
import { isMap, StoredJson } from "./stored-json.ts";

const APPROVAL = new StoredJson<Identity["ownership"] & { keys: Record<string, string> }>({
  version: 1,
  shape: { keys: isMap },
  indent: 2,
});

/** What a workspace's config asks for that only its user can grant, by key. */
export type TrustRequest = Record<string, YamlValue>;

/** `lapsed`: the user approved other values than the config now holds. */
export type TrustState = "approved" | "lapsed" | "unapproved";

/**
 * What the user would have to approve for this value to count; undefined when it counts as it is. `ownValue` gives
 * what holds without the workspace's config.
 */
export function requestFor(
  setting: Setting<unknown>,
  value: YamlValue,
  at: Locations,
  ownValue: () => unknown,
): YamlValue | undefined {
  const { guard } = setting;
  if (guard === "keeps-less") {
    const kept = (count: unknown): number => Number(count) || Number.POSITIVE_INFINITY;
    return kept(setting.read(value)) < kept(ownValue()) ? value : undefined;
  }
  if (guard === "personal" || guard === "outside") {
    // A variable could lead anywhere, and its value could be a secret that the folder's name would show.
    if (readsEnvironment(String(value))) return value;
    // The real target is what gets approved, so repointing a link lapses the approval.
    const target = realPath(resolveSettingPath(String(value), at));
    const isProjects = isInside(at.workspace, target) && !isInside(realPath(at.stateDir), target);
    return guard === "outside" && isProjects ? undefined : target;
  }
  if (guard === "when-on" || guard === "when-off")
    return setting.read(value) === (guard === "when-on") ? value : undefined;
  return guard === "always" || guard?.(value) ? value : undefined;
}

function approvalPath(name: string, { stateDir }: Site): string {
  return join(stateDir, "trust", `${name}.json`);
}

/** A folder that was made after the approval is not the one that was approved. Some disks keep no time of birth. */
function predatesFolder(path: string, { workspace }: Site): boolean {
  const [folder, approval] = [fileFacts(workspace), fileFacts(path)];
  if (!folder || !approval) return false;
  return folder.birthtimeMs !== folder.ctimeMs && folder.birthtimeMs > approval.mtimeMs;
}

// Only digests are kept, since a value may be a credential.
function digestsOf(request: TrustRequest): Record<string, string> {
  return Object.fromEntries(Object.entries(request).map(([key, value]) => [key, sha256(JSON.stringify(value))]));
}

/** In git an approval is named by the worktree's id. Elsewhere, and from earlier releases, it is named by the key. */
function readApproved(at: Site): Record<string, unknown> | undefined {
  const identity = new Identity(at);
  const [own, byKey] = [identity.id && approvalPath(identity.id, at), approvalPath(identity.key, at)];
  if (own && exists(own)) return APPROVAL.read(own)?.keys;
  const approval = APPROVAL.read(byKey);
  return approval && identity.owns(approval) && !predatesFolder(byKey, at) ? approval.keys : undefined;
}

/** Dropping a key only tightens, so it keeps the approval; adding or changing one ends it for all. */
export function trustState(request: TrustRequest, at: Site): TrustState {
  const approved = readApproved(at);
  if (!approved) return "unapproved";
  return Object.entries(digestsOf(request)).every(([key, digest]) => approved[key] === digest) ? "approved" : "lapsed";
}

/** `waiting`: no approval ever covered the key. `changed`: the approval was for another value. */
export function keyStanding(
  key: string,
  request: TrustRequest,
  at: Site,
): { state: "approved" | "lapsed" | "waiting"; changed: boolean } {
  const digest = readApproved(at)?.[key];
  if (digest === undefined) return { state: "waiting", changed: false };
  const state = trustState(request, at) === "approved" ? "approved" : "lapsed";
  return { state, changed: digest !== digestsOf(request)[key] };
}

export function approve(request: TrustRequest, at: Site): void {
  const identity = new Identity(at);
  identity.settle();
  const approval = { ...identity.ownership, keys: digestsOf(request) };
  APPROVAL.write(approvalPath(identity.id ?? identity.key, at), approval, { disposable: false });
  if (identity.id) removeFile(approvalPath(identity.key, at));
}

/** False when there was no approval. */
export function withdrawApproval(at: Site): boolean {
  const { id, key } = new Identity(at);
  return [id, key].filter((name) => name && removeFile(approvalPath(name, at))).length > 0;
}
