import { dirname, join, resolve } from "node:path";
import { readTextIfPresent } from "../../core/text-files.ts";
import { exists, isFolder, realPath } from "../../system/files.ts";
import { findImports } from "../../text/host-imports.ts";

const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md"];
// Claude Code follows no import in a comment.
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;

function leadsTo(file: string, target: string): boolean {
  if (realPath(file) === realPath(target)) return true;
  const imports = findImports((readTextIfPresent(file) ?? "").replace(COMMENT, ""));
  return imports.some(({ word }) => resolve(dirname(file), word) === target);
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
