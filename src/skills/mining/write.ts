import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { storedPath } from "../../core/gates.ts";
import type { Ownership } from "../../core/identity.ts";
import { MAX_TEXT_BYTES, readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { exists, readBytes } from "../../system/files.ts";
import { createFile, writeFile } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";
import { formatTimestamp } from "../../text/time.ts";
import { estimateTokens } from "../../text/token-count.ts";
import { listSkills } from "../catalogue/store.ts";
import { formatDraft } from "./format.ts";
import type { Procedure } from "./procedure.ts";
import { MINING } from "./settings.ts";
import { candidateNames, candidatePath, listCandidates, readDraft, requireCandidate, writeRecord } from "./store.ts";

interface Staged {
  name: string;
  kind: string;
  occurrences: number;
  tokens: number;
  /** False for one that was already waiting. */
  isNew: boolean;
}

export interface Staging {
  staged: Staged[];
  /** Approved or rejected before, or a skill already. */
  settled: number;
  /** New ones past the cap, left for the next run. */
  omitted: number;
}

const MAX_NEW_CANDIDATES = 10;
const MAX_EVIDENCE = 20;

/** Takes the best first. A draft that exists is never rewritten, since a person may be editing it. */
export function stageProcedures(
  procedures: readonly Procedure[],
  { workspace, dryRun }: { workspace: string | undefined; dryRun: boolean },
  ctx: Context,
): Staging {
  const skills = new Set(listSkills(ctx).map(({ name }) => name.toLowerCase()));
  const owner = workspace ? ctx.identity.ownership : {};
  if (workspace && !dryRun) ctx.identity.settle();
  const stage = (): Staging => {
    const known = listCandidates(ctx, { status: "all", everywhere: true });
    const taken = new Set(candidateNames(ctx));
    const result: Staging = { staged: [], settled: 0, omitted: 0 };
    for (const procedure of procedures) {
      const { kind, description, trigger, sessions } = procedure;
      const fingerprint = sha256(procedure.identity).slice(0, 16);
      const isOurs = (old: Ownership): boolean => !old.workspace || !workspace || ctx.identity.owns(old);
      const before =
        known.find(({ name, status }) => name === procedure.name && status === "rejected") ??
        known.find((old) => old.fields.fingerprint === fingerprint && isOurs(old)) ??
        known.find((old) => old.name === procedure.name && isOurs(old));
      const occurrences = sessions.length;
      const evidence = sessions.slice(0, MAX_EVIDENCE).map((id) => ({ session_id: id }));
      if (before ? before.status !== "pending" : skills.has(procedure.name)) result.settled++;
      else if (before) {
        if (result.staged.some(({ name }) => name === before.name)) continue;
        if (!dryRun && occurrences > before.occurrences) {
          writeRecord(before.name, { ...before.fields, occurrences, evidence }, ctx);
        }
        result.staged.push({ name: before.name, kind, occurrences, tokens: before.tokens, isNew: false });
      } else if (result.staged.filter(({ isNew }) => isNew).length >= MAX_NEW_CANDIDATES) result.omitted++;
      else {
        let name = procedure.name;
        for (let count = 2; taken.has(name); count++) name = `${procedure.name}-${count}`;
        taken.add(name);
        const draft = formatDraft({ ...procedure, name });
        const tokens = estimateTokens(draft);
        result.staged.push({ name, kind, occurrences, tokens, isNew: true });
        if (dryRun) continue;
        createFile(candidatePath(name, ".md", ctx), draft, { private: true });
        const summary = { name, status: "pending", kind, description, trigger, occurrences, tokens };
        const minedAt = formatTimestamp(ctx.now(), ctx.zone);
        writeRecord(name, { ...summary, evidence, mined_at: minedAt, fingerprint, ...owner }, ctx);
      }
    }
    return result;
  };
  return dryRun ? stage() : ctx.locked(ctx.setting(MINING.folder), stage);
}

export interface Approval {
  name: string;
  path: string;
  changed: boolean;
  /** Where the skill that it replaced is kept. */
  backup?: string;
}

function keepCopy(name: string, path: string, ctx: Context): string {
  const bytes = readBytes(path, MAX_TEXT_BYTES);
  for (let count = 1; ; count++) {
    const copy = candidatePath(count === 1 ? name : `${name}.${count}`, ".replaced", ctx);
    if (createFile(copy, bytes, { private: true })) return copy;
  }
}

export function approveCandidate(typed: string, folder: string, force: boolean, ctx: Context): Approval {
  return ctx.locked(ctx.setting(MINING.folder), () => {
    const { name, status, fields } = requireCandidate(typed, ctx);
    if (status === "rejected") {
      throw new Failure(`${name} was rejected`, {
        hint: `To reconsider, set its status to pending in ${candidatePath(name, ".json", ctx)}.`,
      });
    }
    const path = storedPath(join(folder, name, "SKILL.md"), ctx);
    if (status === "approved" && exists(path) && !force) return { name, path, changed: false };
    const draft = ctx.redact(readDraft(name, ctx));
    const namesake = listSkills(ctx).find((skill) => skill.usage.toLowerCase() === `skill:${name}`)?.path;
    const refusal = (other: string): Failure =>
      new Failure(`a skill named ${name} is already at ${other}`, { hint: "Add --force to approve it anyway." });
    if (!force && status === "pending" && namesake && readText(namesake) !== draft) throw refusal(namesake);
    let backup: string | undefined;
    if (!createFile(path, draft) && readText(path) !== draft) {
      if (!force) throw refusal(path);
      backup = keepCopy(name, path, ctx);
      writeFile(path, draft);
    }
    writeRecord(name, { ...fields, status: "approved", approved_at: formatTimestamp(ctx.now(), ctx.zone) }, ctx);
    return { name, path, changed: true, backup };
  });
}

export function rejectCandidate(typed: string, ctx: Context): string {
  return ctx.locked(ctx.setting(MINING.folder), () => {
    const { name, status, fields } = requireCandidate(typed, ctx);
    const live = status === "approved" ? listSkills(ctx).find((skill) => skill.usage === `skill:${name}`) : undefined;
    if (live) throw new Failure(`${name} is approved and in use`, { hint: `Remove ${live.path} first.` });
    if (status !== "rejected") writeRecord(name, { ...fields, status: "rejected" }, ctx);
    return name;
  });
}
