import type { ProjectCommand } from "./facts.ts";

/** In the order that make tries them. */
export const MAKEFILE_NAMES = ["GNUmakefile", "makefile", "Makefile"];
export const JUSTFILE_NAME = /^\.?justfile$/i;

const TARGET_NAME = /^[A-Za-z0-9][\w+/.-]*$/;

/** Of a rule's targets and prerequisites, so many are followed. */
const MAX_SHARING = 50;

function addToBody(commands: ProjectCommand[], line: string): void {
  const text = line.replace(/^[\s@+-]+/, "").replace(/\$[({]MAKE[)}]/g, "make");
  if (text !== "") for (const command of commands) command.body = `${command.body ?? ""}${text}\n`;
}

function commentText(line: string): string | undefined {
  return /^#(?![!@]|#@)#*(.*)/.exec(line)?.[1]?.trim() || undefined;
}

/** Targets that are written out. Pattern rules and variables would need make itself. */
export function makeTargets(text: string, source: string): ProjectCommand[] {
  const targetsByName = new Map<string, ProjectCommand>();
  let current: ProjectCommand[] = [];
  const phony = new Set<string>();
  let comment: string | undefined;
  let openDefines = 0;
  for (const line of text.replaceAll("\\\n", " ").split("\n")) {
    if (/^ *(?:(?:override|export) +)*define\s/.test(line)) openDefines++;
    else if (/^ *endef\b/.test(line)) openDefines = Math.max(0, openDefines - 1);
    if (line.startsWith("\t") && openDefines === 0) addToBody(current, line);
    const rule = openDefines > 0 ? null : /^([^\t#:=][^#:=]*)::?(?![:=])([^#]*)(#.*)?/.exec(line);
    const [, targets = "", needs = "", remark = ""] = rule ?? [];
    if (targets.trim() === ".PHONY") {
      for (const name of needs.split(/\s+/)) phony.add(name);
      continue;
    }
    // `test: FLAGS = -v` sets a variable and makes no rule, and `$(error a: b)` is a call.
    if (rule && !needs.split(";")[0]?.includes("=") && !/[("']/.test(targets.replace(/\$\([^()]*\)/g, "$"))) {
      const [prerequisites = "", ...recipe] = needs.split(";");
      const names = targets.split(/\s+/).filter((word) => TARGET_NAME.test(word));
      const needed = prerequisites.match(/\S+/g)?.slice(0, MAX_SHARING) ?? [];
      current = names.map((name) => {
        const target = targetsByName.get(name) ?? { name, command: `make ${name}`, source, runner: "make", needs: [] };
        target.description ??= commentText(remark) ?? comment;
        target.needs?.push(...needed);
        targetsByName.set(name, target);
        return target;
      });
      current = current.slice(0, MAX_SHARING);
      addToBody(current, recipe.join(";"));
    }
    comment = commentText(line);
  }
  return [...targetsByName.values()].filter(({ name }) => phony.has(name) || !/[./]/.test(name));
}

const JUST_STRING = /'''[\s\S]*?'''|"""[\s\S]*?"""|```[\s\S]*?```/g;
const JUST_RECIPE = /^@?([A-Za-z_][\w-]*)((?:[ \t][^:#]*)?):(?!=)([^#]*)/;

/** A recipe's required parameters follow its name, as `<name>`. */
export function justRecipes(text: string, source: string): ProjectCommand[] {
  const recipes = new Map<string, ProjectCommand>();
  let description: string | undefined;
  let current: ProjectCommand[] = [];
  let isPrivate = false;
  for (const line of text.replace(JUST_STRING, "''").split("\n")) {
    if (line.startsWith("[")) {
      isPrivate ||= /[[, ]private[\], ]/.test(line);
      description = /\bdoc[(:] *(["'])(.*?)\1/.exec(line)?.[2] ?? description;
      continue;
    }
    if (/^[ \t]/.test(line)) addToBody(current, line.replace(/\{\{[^{}]*\}\}/g, "$$X"));
    else if (/^[^#]/.test(line)) current = [];
    const [, name, parameters = "", after = ""] =
      JUST_RECIPE.exec(line.replace(/"[^"]*"|'[^']*'|`[^`]*`|\([^()]*\)/g, "''")) ?? [];
    if (name && !isPrivate && !name.startsWith("_") && !recipes.has(name)) {
      const required = parameters.split(/[ \t]+/).flatMap((word) => /^\+?\$?([\w-]+)$/.exec(word)?.[1] ?? []);
      const command = ["just", name, ...required.map((parameter) => `<${parameter}>`)].join(" ");
      const recipe = { name, command, source, runner: "just", description, needs: after.match(/[\w-]+/g) ?? [] };
      recipes.set(name, recipe);
      current = [recipe];
    }
    description = commentText(line);
    isPrivate = false;
  }
  return [...recipes.values()];
}
