import { join } from "node:path";
import { type Check, error, firstFew, ok, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { findProgram } from "../../system/processes.ts";
import { plural } from "../../text/markdown.ts";
import { readHermesConfig } from "./config.ts";
import { isHalfMade, Kanban } from "./kanban.ts";
import { BUNDLE, PLUGIN, survey } from "./plugin-files.ts";
import { askHermes, hermesChannels, requireHermes } from "./program.ts";

const MINIMUM_VERSION = "0.16.0";
const SETUP = "Run `perseus keryx setup`.";
const FORCE = "`perseus keryx setup --force`";

export async function versionCheck(ctx: Context): Promise<Verdict> {
  const { stdout, stderr } = await askHermes(ctx, ["--version"]);
  const version = /\d+\.\d+\.\d+/.exec(stdout || stderr)?.[0];
  if (!version) return warn(`\`hermes --version\` gave no version. Keryx needs ${MINIMUM_VERSION} or newer.`);
  if (Bun.semver.order(version, MINIMUM_VERSION) >= 0) return ok(version);
  return error(`${version} is older than ${MINIMUM_VERSION}. Run \`hermes update\`.`);
}

function pluginCheck(ctx: Context): Verdict {
  const { isForeign, record, files } = survey(ctx);
  const folder = join(configuredHermesHome(ctx), PLUGIN);
  const states = files.filter(({ name }) => name !== BUNDLE).map(({ state }) => state);
  if (!isForeign && (!record || states.includes("missing"))) return error(`files are missing from ${folder}. ${SETUP}`);
  const { plugin, path } = readHermesConfig(ctx);
  if (plugin !== "enabled")
    return error(
      `${plugin === "disabled" ? "disabled" : "not enabled"} in ${path}. Run \`hermes plugins enable keryx\`.`,
    );
  if (!record)
    return warn(`${folder} is another Keryx, so \`hermes keryx\` does not run Perseus. ${FORCE} replaces it.`);
  if (record.state !== ctx.stateDir)
    return warn(`workers use the state folder ${record.state}, and will refuse decisions made here. ${SETUP}`);
  if (states.includes("outdated")) return warn(`an earlier Perseus installed it. ${SETUP}`);
  return ok(`${folder} is enabled${states.includes("changed") ? ", with your changes" : ""}`);
}

function bundleCheck(ctx: Context): Verdict {
  const state = survey(ctx).files.find(({ name }) => name === BUNDLE)?.state;
  if (state === "current") return ok("/keryx-collector-creator is installed");
  return warn(
    `${join(configuredHermesHome(ctx), BUNDLE)} is ${state}. ${state === "changed" ? `${FORCE} restores it.` : SETUP}`,
  );
}

function defaultAssigneeCheck(ctx: Context): Verdict {
  const { defaultAssignee, path } = readHermesConfig(ctx);
  if (!defaultAssignee) return ok("unset");
  return warn(
    `Hermes gives any ready, unassigned card to "${defaultAssignee}", decided or not. Perseus holds back the cards that it makes; for the rest, unset \`kanban.default_assignee\` in ${path}.`,
  );
}

function dependenciesCheck(ctx: Context): Verdict {
  const program = survey(ctx).record?.command[0];
  if (program === undefined) return ok("Perseus needs none");
  if (findProgram(program, ctx.host.env)) return ok(`the plugin starts ${program}`);
  return (findProgram("perseus", ctx.host.env) ? warn : error)(`the plugin starts ${program}, which is gone. ${SETUP}`);
}

async function boardCheck(ctx: Context): Promise<Verdict> {
  const kanban = new Kanban(ctx);
  const rows = await kanban.list();
  const stuck = rows.filter(({ status }) => status === "triage").map(({ id }) => id);
  const idle = rows.filter(isHalfMade).map(({ id }) => id);
  const troubles = [
    stuck.length > 0 && `In triage, to approve or dismiss: ${firstFew(stuck)}.`,
    idle.length > 0 && `Never assigned, to approve or dismiss: ${firstFew(idle)}.`,
  ].filter(Boolean);
  const size = `the board ${kanban.slug} has ${plural(rows.length, "card")}`;
  return troubles.length > 0 ? warn(`${size}. ${troubles.join(" ")}`) : ok(size);
}

async function targetsCheck(ctx: Context): Promise<Verdict> {
  const names = (await hermesChannels(ctx)).map(([platform]) => platform);
  if (names.length > 0) return ok(`${firstFew(names)}. \`perseus keryx delivery-targets\` lists them.`);
  return warn("no Hermes delivery targets available. Add one with `hermes gateway setup`.");
}

export const HERMES_CHECKS: readonly Check[] = [
  { id: "hermes-cli", run: (ctx) => ok(requireHermes(ctx)) },
  { id: "hermes-version", run: versionCheck },
  { id: "plugin", run: pluginCheck },
  { id: "collector-creator", run: bundleCheck },
  { id: "kanban-default-assignee", run: defaultAssigneeCheck },
  { id: "dependencies", run: dependenciesCheck },
  { id: "hermes", run: boardCheck },
  { id: "delivery-targets", optional: true, run: targetsCheck },
];
