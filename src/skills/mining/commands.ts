import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { readRecords } from "../../core/records.ts";
import { displayPath } from "../../core/workspace.ts";
import { requireAssistant } from "../../services/assistants/store.ts";
import { formatTimestamp } from "../../text/time.ts";
import { SKILLS } from "../catalogue/settings.ts";
import { listSkills, selectEntries, skillFolder, skillTable, staleTest, surveyCatalogue } from "../catalogue/store.ts";
import type { approveCommand, listCommand, rejectCommand } from "./feature.ts";
import { candidateTable, draftLists, noCandidates } from "./format.ts";
import { type Candidate, listCandidates, readDraft } from "./store.ts";
import { approveCandidate, rejectCandidate } from "./write.ts";

function candidateData({ name, fields }: Candidate, ctx: Context): Record<string, unknown> {
  const [draft = ""] = readRecords([name], "draft", () => readDraft(name, ctx), ctx);
  return { ...fields, ...draftLists(draft) };
}

export function list({ status, category, all, limit }: ArgsOf<typeof listCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const entries = status ? [] : selectEntries(all ? surveyCatalogue(ctx).entries() : listSkills(ctx), category);
  const candidates = category && !status ? [] : listCandidates(ctx, { status: status ?? "all", everywhere: all });
  const [shownEntries, shownCandidates] = [entries.slice(0, limit), candidates.slice(0, limit)];
  const omitted = entries.length + candidates.length - shownEntries.length - shownCandidates.length;
  // The JSON is a bare array, which has no place for the count.
  if (omitted > 0) ctx.warn(`${omitted} more left out. Raise --limit to see them.`);
  const isStale = staleTest(ctx);
  const active = shownEntries.map(({ mtime, ...entry }) => ({
    ...entry,
    status: "active",
    updated: formatTimestamp(mtime, ctx.zone),
    stale: isStale(mtime),
  }));
  return {
    data: [...shownCandidates.map((candidate) => candidateData(candidate, ctx)), ...active],
    text: () =>
      [
        ...(entries.length > 0 ? [skillTable(shownEntries, isStale, ctx)] : []),
        ...(candidates.length > 0 ? [candidateTable(shownCandidates, true, ctx)] : []),
      ].join("\n\n") || (status ? noCandidates(status) : "No skills found."),
  };
}

export function approve({ name, target, force }: ArgsOf<typeof approveCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const folder =
    target === undefined ? skillFolder(ctx) : join(ctx.workspace, requireAssistant(target).skills.project[0] ?? "");
  const approval = approveCandidate(name, folder, force, ctx);
  const lines = [
    `${approval.changed ? "Approved" : "Already approved"} ${approval.name}: ${displayPath(approval.path, ctx.workspace)}`,
  ];
  if (approval.backup) lines.push(`The skill that it replaced is kept at ${approval.backup}`);
  if (!target && !ctx.setting(SKILLS.folder))
    lines.push("Hermes reads that folder. For another assistant, add --target.");
  return { data: { ...approval, status: "approved" }, text: () => lines.join("\n") };
}

export function reject(args: ArgsOf<typeof rejectCommand>, ctx: Context): Report {
  const name = rejectCandidate(args.name, ctx);
  return { data: { name, status: "rejected" }, text: () => `Rejected ${name}` };
}
