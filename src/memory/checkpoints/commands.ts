import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { isFolder } from "../../system/files.ts";
import { isSecretName, redactionMark } from "../../text/redaction.ts";
import { formatTimestamp } from "../../text/time.ts";
import { formatYaml, type WritableMap } from "../../text/yaml-write.ts";
import type { checkpointCommand, recoverCommand } from "./feature.ts";
import { movementSince } from "./movement.ts";
import { FORMAT_VERSION } from "./record.ts";
import { CHECKPOINTS } from "./settings.ts";
import { isInWorkspace, latestCheckpoint, writeCheckpoint } from "./store.ts";

export async function checkpoint(args: ArgsOf<typeof checkpointCommand>, ctx: Context): Promise<Report> {
  const { id, path, workspace, branch, commit } = await writeCheckpoint(args, ctx);
  if (!isFolder(ctx.workspace)) ctx.warn(`the workspace ${ctx.workspace} is not a folder. Check --workspace.`);
  return { data: { id, path, workspace, branch, commit }, text: () => `Checkpoint written: ${path}` };
}

/** Value by value, since masking the finished YAML could break its quoting. */
function masked(fields: WritableMap, ctx: Context): WritableMap {
  const mask = (key: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    return isSecretName(key) ? redactionMark("secret") : ctx.redact(value);
  };
  return JSON.parse(JSON.stringify(fields, mask));
}

export async function recover(args: ArgsOf<typeof recoverCommand>, ctx: Context): Promise<Report> {
  const record = latestCheckpoint(ctx, args.global ? "all" : "workspace");
  if (!record) {
    ctx.requireWorkspace();
    const where = args.global ? "any" : "this";
    return { data: null, text: () => `# No checkpoint in ${where} workspace. \`perseus checkpoint\` writes one.` };
  }
  const { id, task, status, next, notes, workspace, branch, commit } = record;
  const isOurs = !args.global || isInWorkspace(record, ctx);
  const known = {
    id,
    task,
    status,
    next,
    notes,
    written: formatTimestamp(record.written, ctx.zone),
    stale: ctx.now() - record.written > ctx.setting(CHECKPOINTS.ttl) * 1000 || undefined,
    automatic: record.automatic || undefined,
    workspace: isOurs ? ctx.workspace : workspace,
    branch,
    commit,
    since: isOurs ? await movementSince(record, ctx) : undefined,
    version: FORMAT_VERSION,
  };
  const others = Object.entries(record.fields).filter(([key]) => !Object.hasOwn(known, key) && key !== "worktree");
  const data = masked({ ...known, ...Object.fromEntries(others) }, ctx);
  return { data, text: () => formatYaml(data), verbatim: true };
}
