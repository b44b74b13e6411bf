// The commands that GitHub Actions and GitLab CI run to check a change. Releases are left out.
import { join } from "node:path";
import { parseYaml } from "../../../text/yaml.ts";
import { type Table, tableAt, textsIn } from "../facts.ts";
import type { ProjectFiles } from "../project-files.ts";
import { workflowNeedsSecret } from "./secrets.ts";
import { folderAt, MAX_SCRIPT_LENGTH, type SimpleCommand, simpleCommands } from "./shell.ts";

const MAX_FILES = 60;
const MAX_STEPS = 3000;
const MAX_SCRIPT_TEXT = 1024 * 1024;
const MAX_LINES = 300;
const MAX_ALIASED_TEXT = 64 * 1024 * 1024;
const MAX_DEPTH = 4;

const CHECKING_EVENT = /\b(?:push|pull_request|merge_group|workflow_call)\b/;
const OTHER_WORK =
  /(?<![a-z])(?:release|publish|deploy|nightly|docs?|pages|codeql|bench(?:marks?)?|fuzz|labeler|stale|update)(?![a-z])/i;
const CHECKING = /(?<![a-z])(?:ci|tests?|lint)(?![a-z])/i;
/** Actions that stand for a command. */
const ACTIONS: [RegExp, string][] = [
  [/^golangci\/golangci-lint-action@/, "golangci-lint run"],
  [/^pre-commit\/action@/, "pre-commit run --all-files"],
  [/^j178\/prek-action@/, "prek run --all-files"],
];

export interface CiCommand extends SimpleCommand {
  /** It runs with a secret, which was given to its own step or to its whole job. */
  secret?: "step" | "job";
}

interface Step extends Omit<CiCommand, "words"> {
  script: string;
}

/** Only text is taken from these files, so the runtime's quicker parser will do. The library explains a mistake. */
function yamlTable(text: string, file: string): Table {
  // The runtime copies the text of each alias, where the library sets a limit.
  const aliases = text.match(/[\s[,]\*\w/g)?.length ?? 0;
  if (aliases * text.length > MAX_ALIASED_TEXT) return tableAt(parseYaml(text, { file }));
  try {
    return tableAt([Bun.YAML.parse(text)].flat().at(-1));
  } catch {
    return tableAt(parseYaml(text, { file }));
  }
}

function isOtherWork(name: string): boolean {
  return OTHER_WORK.test(name) && !CHECKING.test(name);
}

function checksChanges({ on }: Table): boolean {
  const events = [...textsIn(on), ...Object.keys(tableAt(on))];
  const { tags, branches } = tableAt(on, "push");
  return events.some((event) => CHECKING_EVENT.test(event) && (event !== "push" || !tags || branches));
}

function withVariables(script: string, variables: Table): string {
  return script
    .slice(0, MAX_SCRIPT_LENGTH)
    .replace(/\$\{\{ *(?:env|inputs)\.([\w-]+) *\}\}|\$\{(\w+)\}|\$(\w+)/g, (written, ...names) => {
      const value = variables[names[0] ?? names[1] ?? names[2]];
      return typeof value === "string" && value.length < 200 ? value : written;
    });
}

function holdsSecret(variables: unknown): boolean {
  return Object.entries(tableAt(variables)).some(([name, value]) => workflowNeedsSecret(value, name));
}

function* stepsOfJob(
  steps: unknown,
  job: Table,
  folder: string,
  action: (path: string) => Table,
  depth = 0,
): Generator<Step> {
  for (const step of [steps].flat().map((one) => tableAt(one))) {
    const variables = { ...tableAt(job, "env"), ...tableAt(step, "env") };
    const inputs = tableAt(step, "with");
    const [uses = ""] = textsIn(step.uses);
    // Actions that retry a command, or run it under a display, take it as an input.
    const script = textsIn([step.run, inputs.command, inputs.run, ACTIONS.find(([name]) => name.test(uses))?.[1]])[0];
    const [place = folder] = textsIn([step["working-directory"], inputs["working-directory"]]);
    const isOwn =
      workflowNeedsSecret(script) || holdsSecret(step.env) || (uses.startsWith("./") && holdsSecret(inputs));
    const secret = isOwn ? "step" : holdsSecret(job.env) ? "job" : undefined;
    if (uses.startsWith("./") && depth === 0) {
      for (const inner of stepsOfJob(tableAt(action(uses), "runs").steps, job, ".", action, 1))
        yield { ...inner, secret: inner.secret ?? (secret && "job") };
    } else
      yield {
        script: withVariables(script ?? "", variables),
        folder: folderAt(".", withVariables(place, variables)),
        secret,
      };
  }
}

export function* githubSteps(text: string, file: string, action: (path: string) => Table): Generator<Step> {
  // Many workflows only tend issues, and need not be parsed to tell.
  if (!CHECKING_EVENT.test(text)) return;
  const workflow = yamlTable(text, file);
  if (!checksChanges(workflow)) return;
  const inputs = Object.entries(tableAt(workflow, "on", "workflow_call", "inputs"));
  const defaults = Object.fromEntries(inputs.map(([name, input]) => [name, tableAt(input).default]));
  for (const [name, value] of Object.entries(tableAt(workflow, "jobs"))) {
    const job = tableAt(value);
    if (job.environment || isOtherWork(name)) continue;
    const [folder = "."] = textsIn([job, workflow].map((one) => tableAt(one, "defaults", "run")["working-directory"]));
    yield* stepsOfJob(
      job.steps,
      { env: { ...defaults, ...tableAt(workflow, "env"), ...tableAt(job, "env") } },
      folder,
      action,
    );
  }
}

export function* gitlabSteps(pipeline: Table): Generator<Step> {
  // Anchors and templates can repeat each other without end.
  let room = MAX_STEPS * 10;
  const extended = (name: string, depth: number): Table => {
    const job = tableAt(pipeline, name);
    const parents = depth < MAX_DEPTH && room-- > 0 ? textsIn(job.extends).slice(0, 10) : [];
    return Object.assign({}, ...parents.map((parent) => extended(parent, depth + 1)), job);
  };
  const lines = (script: unknown, depth: number): string[] => {
    if (room-- < 0) return [];
    if (!Array.isArray(script)) return textsIn(script);
    // A `!reference [.setup, script]` arrives as a plain list.
    const referred = script.length === 2 && textsIn(script).length === 2 && tableAt(pipeline, script[0])[script[1]];
    return depth < MAX_DEPTH ? (referred ? [referred] : script).flatMap((item) => lines(item, depth + 1)) : [];
  };
  for (const name of Object.keys(pipeline).filter((key) => !key.startsWith("."))) {
    const job = extended(name, 0);
    const isLeftOut = job.environment || job.release || job.when === "manual";
    if (!job.script || isLeftOut || textsIn([name, job.stage]).some(isOtherWork)) continue;
    const before = job.before_script ?? tableAt(pipeline, "default").before_script ?? pipeline.before_script;
    const script = [...lines(before, 0), ...lines(job.script, 0)]
      .map((line) => line.slice(0, MAX_SCRIPT_LENGTH))
      .slice(0, MAX_LINES)
      .join("\n");
    yield {
      script: withVariables(script, { ...tableAt(pipeline, "variables"), ...tableAt(job, "variables") }),
      folder: ".",
      secret: job.secrets || job.id_tokens ? "job" : undefined,
    };
  }
}

/** The pipeline with the jobs of the local files that it includes. */
function gitlabPipeline(read: (path: string) => Table | undefined): Table {
  const main = read(".gitlab-ci.yml") ?? {};
  const included = textsIn([main.include].flat().map((item) => tableAt(item).local ?? item)).slice(0, MAX_FILES);
  return Object.assign({}, ...included.map(read), main);
}

/** Anchors and variables let a small file stand for any amount of text. */
function bounded(steps: Iterable<Step>): Step[] {
  const kept: Step[] = [];
  let room = MAX_SCRIPT_TEXT;
  for (const step of steps) {
    room -= step.script.length;
    if (room < 0 || kept.push(step) === MAX_STEPS) break;
  }
  return kept;
}

export function ciCommands(files: ProjectFiles): CiCommand[] {
  const root = files.ctx.workspace;
  const tables = new Map<string, Table | undefined>();
  const table = (path: string): Table | undefined => {
    if (!tables.has(path) && !path.includes(".."))
      tables.set(
        path,
        files.read(join(root, path), (text) => yamlTable(text, path)),
      );
    return tables.get(path);
  };
  const action = (path: string): Table => table(`${path}/action.yml`) ?? table(`${path}/action.yaml`) ?? {};
  const folder = join(root, ".github", "workflows");
  const names = files.matching(folder, /\.ya?ml$/i).filter((name) => !isOtherWork(name));
  const steps = [
    ...names
      .slice(0, MAX_FILES)
      .flatMap((name) => files.read(join(folder, name), (text) => bounded(githubSteps(text, name, action))) ?? []),
    ...bounded(gitlabSteps(gitlabPipeline(table))),
  ];
  const distinct = new Map(steps.map((step) => [`${step.secret} ${step.folder}\n${step.script}`, step]));
  return bounded(distinct.values()).flatMap(({ script, folder, secret }) =>
    simpleCommands(script, folder).map((simple) => ({ ...simple, secret })),
  );
}
