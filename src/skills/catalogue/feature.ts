import { command, directive, type Feature } from "../../core/definitions.ts";
import { MAX_LISTED, SKILLS } from "./settings.ts";

export const skillsDirective = directive({
  name: "skills",
  summary: "The skills in every assistant's project and user folders, with the day that each last changed",
  example: "@skills flag_stale=true category=devops,github",
  params: {
    flag_stale: { type: "boolean", summary: "Mark those unchanged for more than `guide.stale_skill_days`" },
    category: { type: "string", aliases: ["include"], summary: "Only these categories, with commas between" },
    limit: { type: "integer", min: 0, max: MAX_LISTED, default: 100, summary: "The most skills to show" },
  },
  effects: ["read"],
  personal: true,
  cacheable: true,
  tool: { params: ["category", "limit"] },
}).loads(async () => (await import("./directives.ts")).skills);

export const lintCommand = command({
  name: "skills lint",
  summary: "Find skills that an assistant would drop, cut short or confuse",
  details:
    "Errors give exit code 1: broken `frontmatter`, and a `description` that is missing or over 1,024 characters. " +
    "The warnings are `name` (missing, not its folder's, or not up to 64 lower-case letters, digits and hyphens), `copies` (a hidden copy has another description), " +
    "`alike` (two descriptions share 75% of their words) and `budget` (Claude Code's listing passes 8,000 characters, about 1% of its context). A plugin's skills count only towards the budget.",
  example: "perseus skills lint --strict",
  params: {
    project: { type: "boolean", summary: "Only the project's skills" },
    strict: { type: "boolean", summary: "Exit with 1 on warnings too" },
    limit: { type: "integer", min: 1, max: MAX_LISTED, default: 50, summary: "The most findings to show" },
  },
}).loads(async () => (await import("./lint-command.ts")).lint);

export const skills: Feature = {
  title: "Skills",
  commands: [lintCommand],
  directives: [skillsDirective],
  settings: Object.values(SKILLS),
};
