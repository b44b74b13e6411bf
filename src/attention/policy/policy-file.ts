import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { exists, listNames, realPath } from "../../system/files.ts";
import { keryxFolder } from "../board/places.ts";
import { type Policy, type Rule, SCHEMAS } from "../cards/schemas.ts";
import { sourceOf, stamp } from "../cards/vocabulary.ts";

const MAX_POLICY_BYTES = 1024 * 1024;
const POLICY = new StoredJson<Policy>({
  version: { schema: "keryx.policy.v1" },
  shape: SCHEMAS.policy,
  remedy: "Correct or remove it.",
  maxBytes: MAX_POLICY_BYTES,
  indent: 2,
});

export interface PolicyFile {
  path: string;
  exists: boolean;
  /** Without rules when the file is absent or has a `problem`. */
  policy: Policy;
  problem?: string;
}

/** Takes a source's name for its collector's too. */
export function collectorNamed(typed: string): string {
  if (/^\w[\w.:-]*$/.test(typed) && sourceOf(typed) !== "") return `keryx-${sourceOf(typed)}`;
  throw new Failure(`"${typed}" is not a collector`, { hint: "Write one such as keryx-email.", exitCode: 2 });
}

function policyPath(ctx: Context, collector: string): string {
  const inHermes = join(
    configuredHermesHome(ctx),
    "skills",
    `keryx-collector-${sourceOf(collector)}`,
    "references",
    "policy.json",
  );
  return exists(inHermes) ? inHermes : join(keryxFolder(ctx), "policies", `${encodeURIComponent(collector)}.json`);
}

/** The collectors that have a policy file. */
export function collectorsWithPolicy(ctx: Context): string[] {
  const own = listNames(join(keryxFolder(ctx), "policies")).map((name) =>
    /^(keryx-.+)\.json$/.exec(name)?.[1]?.replaceAll("%3A", ":"),
  );
  const skills = listNames(join(configuredHermesHome(ctx), "skills")).map(
    (name) => /^keryx-collector-(.+)$/.exec(name)?.[1],
  );
  const named = [...own, ...skills.map((source) => source && `keryx-${source}`)];
  return [...new Set(named)]
    .filter((name): name is string => name !== undefined && exists(policyPath(ctx, name)))
    .sort();
}

export function readPolicy(ctx: Context, collector: string): PolicyFile {
  const path = policyPath(ctx, collector);
  const empty: Policy = {
    schema: "keryx.policy.v1",
    collector,
    version: 1,
    updated_at: stamp(ctx.now()),
    rules: [],
    thresholds: { spend_requires_approval_always: true },
    track_record: {},
  };
  let problem = `${path}: \`collector\` must be ${collector}`;
  try {
    const policy = POLICY.read(path);
    if (!policy || policy.collector === collector) return { path, exists: Boolean(policy), policy: policy ?? empty };
  } catch (error) {
    problem = describeError(error).replace(/\.$/, "");
  }
  ctx.warn(`${problem}. No rule of ${collector} counts until the file is corrected.`);
  return { path, exists: true, policy: empty, problem };
}

/** Rules that come back unchanged leave the file and its version alone. */
export function changeRules(ctx: Context, collector: string, change: (rules: Rule[]) => Rule[]): PolicyFile {
  return ctx.locked(`keryx-policy:${collector}`, () => {
    const file = readPolicy(ctx, collector);
    if (file.problem)
      throw new Failure(`cannot change the invalid policy ${file.path}`, {
        hint: "Correct or remove it, then approve again.",
      });
    const rules = change(file.policy.rules);
    if (Bun.deepEquals(rules, file.policy.rules)) return file;
    const policy = { ...file.policy, version: file.policy.version + 1, updated_at: stamp(ctx.now()), rules };
    POLICY.write(realPath(file.path), policy);
    return { path: file.path, exists: true, policy };
  });
}
