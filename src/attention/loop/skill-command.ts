import collector from "../../../templates/skills/keryx-collector/SKILL.md" with { type: "text" };
import creator from "../../../templates/skills/keryx-collector-creator/SKILL.md" with { type: "text" };
import worker from "../../../templates/skills/keryx-worker/SKILL.md" with { type: "text" };
import type { ArgsOf, Report } from "../../core/definitions.ts";
import type { skillCommand } from "./declarations.ts";

export const SKILLS = { worker, collector, "collector-creator": creator };

export function skill({ name }: ArgsOf<typeof skillCommand>): Report {
  const text = SKILLS[name];
  return { data: { name: `keryx-${name}`, text }, text: () => text, verbatim: true };
}
