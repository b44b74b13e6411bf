import { assistantName } from "../../core/assistant-files.ts";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { unknownChoice } from "../../text/near-miss.ts";
import { shellWord } from "../../text/shell-word.ts";
import { defaultOutputs } from "./default-outputs.ts";
import type { initCommand } from "./feature.ts";
import { DEFAULT_TRUST_PROFILE, PROFILE_OUTPUTS, TRUST_PROFILES } from "./profiles.ts";
import { type Output, type Scaffold, writeScaffold } from "./scaffold.ts";
import { builtInStarter, findTemplates } from "./templates.ts";

type InitArgs = ArgsOf<typeof initCommand>;

function choose(kind: string, typed: string | undefined, names: readonly string[]): string | undefined {
  if (typed === undefined || names.includes(typed)) return typed;
  const found = names.find((name) => assistantName(name) === assistantName(typed));
  if (found) return found;
  throw unknownChoice(kind, typed, names, 1);
}

function listing(args: InitArgs, ctx: Context): Report {
  const templates = args["list-templates"] ? [...findTemplates(ctx).keys()] : undefined;
  const profiles = args["list-profiles"]
    ? Array.from(PROFILE_OUTPUTS, ([name, output]) => ({ name, output }))
    : undefined;
  const lines = [...(templates ?? []), ...(profiles ?? []).map(({ name, output }) => `${name.padEnd(13)}${output}`)];
  return { data: { templates, profiles }, text: () => lines.join("\n") };
}

function chooseScaffold(args: InitArgs, workspace: string, ctx: Context): Scaffold {
  if (args.template !== undefined && args.profile !== undefined) {
    throw new Failure("--template and --profile cannot be used together", { hint: "Leave one out." });
  }
  const templates = args.template === undefined ? undefined : findTemplates(ctx);
  const template = choose("template", args.template, [...(templates?.keys() ?? [])]);
  const profile = choose("profile", args.profile, [...PROFILE_OUTPUTS.keys()]);
  const trustProfile = choose("trust profile", args["trust-profile"], TRUST_PROFILES) ?? DEFAULT_TRUST_PROFILE;
  const output = args.output ?? PROFILE_OUTPUTS.get(profile ?? template ?? "");
  const wantsPack = !args["no-pack"] && (template === undefined || args.output !== undefined);
  return {
    source: templates?.get(template ?? "")?.(workspace) ?? builtInStarter(profile),
    outputs: output === undefined ? defaultOutputs(workspace) : [output],
    pack: wantsPack ? { profile, trustProfile } : undefined,
    force: args.force,
  };
}

function renderInto({ path, block }: Output): string {
  return `perseus render ${DEFAULT_SOURCE} -o ${shellWord(path)}${block ? " --block" : ""}`;
}

export function init(args: InitArgs, ctx: Context): Report {
  if (args["list-templates"] || args["list-profiles"]) return listing(args, ctx);
  const project = ctx.inWorkspace(args.dir ?? ctx.namedWorkspace ?? ".");
  const { workspace } = project;
  const scaffold = chooseScaffold(args, workspace, ctx);
  const { written, ignored, outputs } = writeScaffold(scaffold, project);
  const next = [
    ...(workspace === realPath(ctx.host.cwd) ? [] : [`cd ${shellWord(args.dir ?? workspace)}`]),
    ...(scaffold.pack ? ["perseus render"] : outputs.map(renderInto)),
  ].join(" && ");
  const lines = [
    ...written.map(
      ({ path, backup }) => `Wrote ${path}${backup ? ` (\`perseus restore ${path}\` brings the old one back)` : ""}`,
    ),
    ...(ignored.length > 0 ? [`Added to .gitignore: ${ignored.join(", ")}`] : []),
    ...outputs.map(({ path, block }) => `Renders into ${path}${block ? ", in a block beside your own text" : ""}`),
    `Next: ${next}`,
  ];
  return { data: { workspace, written, ignored, outputs, next }, text: () => lines.join("\n") };
}
