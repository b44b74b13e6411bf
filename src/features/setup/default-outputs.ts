import { dirname, join, resolve } from "node:path";
import { readTextIfPresent } from "../../core/text-files.ts";
import { exists, isFolder, realPath } from "../../system/files.ts";

const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md"];
// Claude Code follows no import in a code block, a code span or a comment.
const NOT_PROSE = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|`[^`\n]*`|<!--[\s\S]*?(?:-->|(?![\s\S]))/gm;

function leadsTo(file: string, target: string): boolean {
  if (realPath(file) === realPath(target)) return true;
  const prose = (readTextIfPresent(file) ?? "").replace(NOT_PROSE, "");
  const imports = Array.from(prose.matchAll(/(?<!\S)@(\S+)/g), (match) => resolve(dirname(file), match[1] ?? ""));
  return imports.includes(target);
}

/** The files that reach every assistant a workspace shows signs of, without one of them reading the context twice. */
export function defaultOutputs(workspace: string): string[] {
  const agents = join(workspace, "AGENTS.md");
  const claudeFiles = CLAUDE_FILES.map((name) => join(workspace, name));
  if (claudeFiles.some((file) => leadsTo(file, agents))) return ["AGENTS.md"];
  // Claude Code reads AGENTS.md until a CLAUDE.md appears, so a new one would hide hand-written rules.
  const needsOwnFile = claudeFiles.some(exists) || (isFolder(join(workspace, ".claude")) && !exists(agents));
  return needsOwnFile ? ["AGENTS.md", "CLAUDE.md"] : ["AGENTS.md"];
}
