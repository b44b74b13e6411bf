import { join } from "node:path";
import { DEFAULT_PACK } from "../../context/documents/store.ts";
import { builtInStarter } from "../../context/documents/templates.ts";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { ASSISTANTS, type Assistant, requireAssistant } from "../../services/assistants/store.ts";
import { type Applied, applyPlan } from "../../services/owned-files/apply.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { findProgram } from "../../system/processes.ts";
import { addBlock, fillBlocks, removeBlocks } from "./blocks.ts";
import type { installCommand } from "./feature.ts";
import { type InstallPlan, Plan } from "./plan.ts";
import { assistantsInUse, installedIn, requireProject } from "./store.ts";
import { addHooks, addServer, addSkill, removeHooks, removeServer, removeSkill, textOf } from "./wiring.ts";

type InstallArgs = ArgsOf<typeof installCommand>;
type Outcome = Applied<InstallPlan>;

const NAMES = ASSISTANTS.map(({ name }) => name);
const STARTER = "starter source";
const DONE = { create: "Created", change: "Changed", remove: "Removed" };

/** In the order of the data files, so that the result does not depend on how they were typed. */
function namedAssistants({ target }: InstallArgs): Assistant[] | undefined {
  if (target.length === 0) return undefined;
  const named = target.flatMap((names) => names.split(",")).map(requireAssistant);
  return ASSISTANTS.filter((each) => named.includes(each));
}

function carryOut(args: InstallArgs, ctx: Context, build: (plan: Plan) => void, remember: boolean): Outcome {
  if (args.user) ctx.requireWorkspace();
  else requireProject(ctx, "Go to a project, or add --user.");
  const makePlan = (): InstallPlan => {
    const plan = new Plan(args.user ? "user" : "project", ctx);
    build(plan);
    return plan.finish(remember);
  };
  return applyPlan(makePlan, ctx, { dryRun: args["dry-run"] });
}

function report(applied: Outcome, assistants: readonly Assistant[], dryRun: boolean): Report {
  const plan = applied.plan.edits;
  const changes = applied.changes.map(({ reported }) => reported);
  const [notes, steps] = [[...plan.notes], [...plan.steps]];
  const lines = [
    ...changes.map(
      ({ action, path, parts }) => `${dryRun ? `Would ${action}` : DONE[action]} ${path} (${parts.join(", ")})`,
    ),
    ...(changes.length === 0 ? ["Nothing to change."] : []),
    ...notes,
    ...(steps.length > 0 ? ["", "Left for you to do:", ...steps.map((step) => `- ${step}`)] : []),
  ];
  const targets = assistants.map(({ name }) => name);
  const data = { scope: plan.scope, dry_run: dryRun, targets, changes, notes, steps };
  return { data, text: () => lines.join("\n") };
}

/** Gives the files that wait for their first render. */
function addBlocks(plan: Plan, chosen: readonly Assistant[]): string[] {
  const hookless = chosen.filter(
    (each) => each.ownFile || (!each.hooks?.project.length && installedIn(each, "user", plan.ctx).hooks.length === 0),
  );
  // A shared file goes first, since the others may read it too.
  const common = hookless.flatMap(({ context }) => context.kinds.flatMap(({ files }) => files));
  const rank = ({ ownFile }: Assistant): number => (!ownFile ? 0 : common.includes(ownFile.path) ? 1 : 2);
  const ordered = hookless.toSorted((a, b) => rank(a) - rank(b));
  return ordered.flatMap((assistant) => addBlock(plan, assistant) ?? []);
}

export async function install(args: InstallArgs, ctx: Context): Promise<Report> {
  const chosen = namedAssistants(args) ?? assistantsInUse(args.user ? "user" : "project", ctx);
  if (chosen.length === 0) {
    throw new Failure("found no sign of an assistant", { hint: `Name yours with --target: ${NAMES.join(", ")}.` });
  }
  const unrendered: string[] = [];
  const build = (plan: Plan): void => {
    const source = join(ctx.workspace, DEFAULT_SOURCE);
    if (!args.user && !exists(source)) plan.set(plan.open(source), STARTER, Buffer.from(builtInStarter()));
    for (const assistant of chosen) {
      addHooks(plan, assistant);
      addServer(plan, assistant);
      addSkill(plan, assistant);
      if (args.user && !assistant.hooks) {
        plan.steps.add(`${assistant.title}: It has no hook, so run \`perseus install\` in each project too.`);
      }
    }
    const untried = chosen.filter(({ tried }) => !tried).map(({ title }) => title);
    if (untried.length > 0) plan.notes.add(`Never run with the real client: the set-up for ${untried.join(", ")}.`);
    if (!args.user) unrendered.push(...addBlocks(plan, chosen));
  };
  const applied = carryOut(args, ctx, build, true);
  if (unrendered.length > 0 && !args["dry-run"]) await fillBlocks([...new Set(unrendered)], applied.plan.edits);
  if (!findProgram("perseus", ctx.host.env)) {
    ctx.warn("`perseus` is not on the PATH, so no assistant can run it yet. Move or link it into a folder there.");
  }
  return report(applied, chosen, args["dry-run"]);
}

/** Only the starter that `install` wrote, while nobody has changed it and no pack renders it. */
function removeStarter(plan: Plan): void {
  const paths = [DEFAULT_SOURCE, DEFAULT_PACK].map((name) => join(plan.ctx.workspace, name));
  const [source, pack] = paths.every((path) => plan.mayWrite(path)) ? paths.map((path) => plan.open(path)) : [];
  if (source?.untouched && pack && textOf(pack) === "") plan.set(source, STARTER, undefined);
}

export function uninstall(args: InstallArgs, ctx: Context): Report {
  const chosen = namedAssistants(args) ?? ASSISTANTS;
  const build = (plan: Plan): void => {
    const staying = ASSISTANTS.filter((assistant) => {
      const state = chosen.includes(assistant) ? undefined : installedIn(assistant, plan.scope, ctx);
      return state && (state.mcp || state.hooks.length > 0);
    });
    for (const assistant of chosen) {
      removeHooks(plan, assistant);
      removeServer(plan, assistant);
      removeSkill(plan, assistant, staying);
    }
    if (args.user) return;
    removeBlocks(plan, chosen);
    if (staying.length === 0) removeStarter(plan);
  };
  return report(carryOut(args, ctx, build, false), chosen, args["dry-run"]);
}
