import { basename } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { withProgress } from "../../core/terminal.ts";
import { addFact } from "../../memory/candidates/checklist-link.ts";
import { withoutMarkers } from "../../memory/candidates/identity.ts";
import { findSecret } from "../../memory/candidates/sensitive.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder } from "../../system/files.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import { DAY_MS, parseTimestamp } from "../../text/time.ts";
import { lockVault, openVault } from "../export/vault.ts";
import { projectOf } from "./checklist.ts";
import { consolidate } from "./consolidate.ts";
import type { promoteCommand } from "./feature.ts";
import { formatRunTime } from "./format.ts";
import { addToHermes, type Placement } from "./hermes-memory.ts";
import { LOG, readState, writeState } from "./ledger.ts";
import type { Fact } from "./pool.ts";

const MAX_SHOWN = 50;

type Target = ArgsOf<typeof promoteCommand>["to"];

interface Promotion {
  tag: string;
  text: string;
  project: string | null;
  /** When it was last stated, or "". */
  day: string;
}

async function addToVault(facts: readonly Promotion[], ctx: Context): Promise<Placement[]> {
  const placements: Placement[] = [];
  for (const { text, project, day } of withProgress(facts, "Promoting", ctx.host)) {
    if (project && !isFolder(project)) {
      placements.push({
        status: "refused",
        reason: `Its project is not on this machine. Correct or remove the folder under it in ${LOG}.`,
      });
    } else if (ctx.isDryRun) placements.push({ status: "added" });
    else {
      // Only the day on which it was said is known.
      const time = (parseTimestamp(day, ctx.zone) ?? ctx.now()) + DAY_MS;
      const reach = project ? "project" : "global";
      const { duplicate } = await addFact(text, time, { reach }, project ? ctx.inWorkspace(project) : ctx);
      placements.push({ status: duplicate ? "present" : "added" });
    }
  }
  return placements;
}

async function place(facts: readonly Promotion[], to: Target, ctx: Context): Promise<(Promotion & Placement)[]> {
  const holdsSecret = ({ text }: Promotion): boolean => findSecret(text, (part) => ctx.redact(part))?.hasValue ?? false;
  const clean = facts.filter((fact) => !holdsSecret(fact));
  // Hermes has one memory for all projects.
  const worded = clean.map(({ text, project }) => (project ? `In ${basename(project)}: ${text}` : text));
  const placements = to === "vault" ? await addToVault(clean, ctx) : addToHermes(to, worded, ctx);
  const refusal = {
    text: "",
    status: "refused",
    reason: `It holds a secret. Take that out of its line in ${LOG}.`,
  } as const;
  return [
    ...clean.map((fact, index) => ({ ...fact, ...(placements[index] as Placement) })),
    ...facts.filter(holdsSecret).map((fact) => ({ ...fact, ...refusal })),
  ];
}

function named(approved: readonly Fact[], tags: readonly string[]): Fact[] {
  return [...new Set(tags.map((tag) => tag.replace(/^#/, "").toLowerCase()))].map((tag) => {
    const fact = approved.find((candidate) => candidate.tag === tag);
    if (fact) return fact;
    throw new Failure(`no ticked fact has the tag ${oneLine(tag, 40)}`, {
      hint: "Tick it first, or run `perseus archive review`.",
    });
  });
}

function describe(results: readonly (Promotion & Placement)[], to: Target, dryRun: boolean): string {
  const verbs = { added: dryRun ? "Would add" : "Added", present: "Already there", refused: "Not added" };
  const lines = results
    .toSorted((a, b) => Number(b.status === "refused") - Number(a.status === "refused"))
    .map(({ status, tag, text, project, reason }) => {
      const scope = project ? ` (for ${oneLine(project)})` : "";
      return `${verbs[status]}: #${tag} ${oneLine(text, 200)}${scope}${reason ? `\n  ${reason}` : ""}`;
    });
  const added = plural(results.filter(({ status }) => status === "added").length, "fact");
  return [...capLines(lines, MAX_SHOWN, ""), `${added} ${dryRun ? "would go" : "went"} to ${to}.`].join("\n");
}

export async function promote(args: ArgsOf<typeof promoteCommand>, ctx: Context): Promise<Report> {
  const { to, tags } = args;
  const vault = openVault(args.vault, ctx);
  ctx.isDryRun ||= args["dry-run"];
  const { approved } = consolidate(vault, ctx);
  // Remembered, so that a note which the person later forgets does not come back.
  const { promoted } = readState(vault, ctx);
  const chosen = tags.length > 0 ? named(approved, tags) : approved.filter(({ tag }) => !promoted[`${tag} ${to}`]);
  const facts = chosen.map(({ tag, text, entry, sightings }) => ({
    tag,
    day:
      sightings
        .map(({ group }) => group)
        .filter((group) => /^\d/.test(group))
        .sort()
        .at(-1) ?? "",
    text: withoutMarkers(text),
    project: projectOf(entry?.seen) ?? null,
  }));
  const results = await place(facts, to, ctx);
  const placed = results.filter(({ status }) => status !== "refused");
  if (!ctx.isDryRun && placed.length > 0) {
    lockVault(vault, ctx, () => {
      const state = readState(vault, ctx);
      for (const { tag } of placed) state.promoted[`${tag} ${to}`] = formatRunTime(ctx.now());
      writeState(vault, state);
    });
  }
  const nothing =
    approved.length > 0
      ? `Every ticked fact has already gone to ${to}.`
      : "No fact is ticked. Run `perseus archive review`.";
  return {
    data: { to, dry_run: ctx.isDryRun, facts: results },
    text: () => (results.length > 0 ? describe(results, to, ctx.isDryRun) : nothing),
    exitCode: placed.length < results.length ? 1 : 0,
  };
}
