import { command, directive, type Feature } from "../../core/definitions.ts";
import { MAX_LISTED } from "../catalogue/settings.ts";
import { MAX_CONVERSATIONS, MINING } from "./settings.ts";

const status = { type: "string", choices: ["pending", "approved", "rejected", "all"] } as const;
const name = { type: "string", positional: true, required: true, summary: "The candidate" } as const;

export const listCommand = command({
  name: "skills list",
  summary: "List every assistant's skills, and the mined candidates",
  purpose: "Skills: list and lint every assistant's, and find new ones in conversations",
  details: "`--json` gives one array: the candidates, then the catalogue's entries, whose `status` is `active`.",
  example: "perseus skills list --status pending",
  params: {
    status: { ...status, summary: "Only mined candidates, in this state" },
    category: { type: "string", summary: "Only skills in these categories, with commas between" },
    all: { type: "boolean", summary: "Also agents, slash commands, scripts and other projects' candidates" },
    limit: { type: "integer", min: 1, max: MAX_LISTED, default: 200, summary: "The most rows in each table" },
  },
}).loads(async () => (await import("./commands.ts")).list);

export const mineCommand = command({
  name: "skills mine",
  summary: "Find repeated procedures in this project's conversations, and stage them for review",
  details:
    "A `repeat` is commands that succeeded in the same order, within one request, in several conversations. Two of them must be more than looking, testing, building or committing. " +
    "What differs between runs becomes `<value>`, and an error that a step met twice becomes a pitfall. " +
    "A `howto` is a how-to question in English, answered with 3 to 20 numbered steps; it must recur too, unless half of its steps hold code. No model is used, and nothing becomes a skill before `skills approve`.",
  example: "perseus skills mine --dry-run",
  params: {
    "sessions-dir": { type: "string", label: "FOLDER", summary: "Mine only the Hermes JSON transcripts there" },
    all: { type: "boolean", summary: "Mine every project's conversations" },
    limit: { type: "integer", min: 1, max: MAX_CONVERSATIONS, summary: "How many of the newest conversations" },
    "min-occurrences": { type: "integer", min: 1, summary: "In how many conversations a procedure must recur" },
    "dry-run": { type: "boolean", summary: "Report without staging" },
    auto: { type: "boolean", summary: "For schedulers: refuse unless `skills.mining.enabled` is on" },
  },
}).loads(async () => (await import("./mine-command.ts")).mine);

export const approveCommand = command({
  name: "skills approve",
  summary: "Make a mined candidate a skill",
  details: "Copies its `.md` file, with any edits, to `NAME/SKILL.md` in `guide.skill_dir` or the target's folder.",
  example: "perseus skills approve release-package --target claude-code",
  decides: { act: "approve a skill" },
  params: {
    name,
    target: { type: "string", label: "ASSISTANT", summary: "Write to this assistant's folder in the project" },
    force: {
      type: "boolean",
      summary: "Replace a skill of the same name, keeping it as `NAME.replaced` beside the draft",
    },
  },
}).loads(async () => (await import("./commands.ts")).approve);

export const rejectCommand = command({
  name: "skills reject",
  summary: "Turn a mined candidate down, so that neither its name nor its steps are offered again",
  example: "perseus skills reject release-package",
  decides: { act: "reject a skill" },
  params: { name },
}).loads(async () => (await import("./commands.ts")).reject);

export const candidatesDirective = directive({
  name: "skill-candidates",
  summary: "Mined procedures that are not skills until `perseus skills approve`",
  example: "@skill-candidates status=pending limit=5",
  params: {
    status: { ...status, default: "pending", summary: "Only those in this state" },
    limit: { type: "integer", min: 1, max: 100, default: 20, summary: "The most to show" },
  },
  effects: ["read"],
  personal: true,
  cacheable: true,
}).loads(async () => (await import("./directives.ts")).candidates);

export const skillMining: Feature = {
  title: "Skills",
  commands: [listCommand, mineCommand, approveCommand, rejectCommand],
  directives: [candidatesDirective],
  settings: Object.values(MINING),
  signals: async () => [(await import("./signal.ts")).SIGNAL],
};
