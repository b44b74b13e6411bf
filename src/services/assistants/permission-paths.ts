import type { IgnoredFiles, Permission } from "./settings-sources.ts";

// A path in a permission and a line of an ignore file say much the same, so each can stand in for the other.

/**
 * A rule's path as a glob from the top of the project. Undefined for one outside it. A bare name is held back in every
 * folder, and granted only at the top.
 */
export function projectGlob({ pattern = "**", decision }: Permission): string | undefined {
  if (/^(?:\/\/|~\/|\.\.\/|!)/.test(pattern)) return undefined;
  const path = pattern.replace(/^\.?\//, "").replace(/\/$/, "/**");
  const isBare = !pattern.startsWith("/") && /^(?!\*\*)[^/]+(?:\/\*\*)?$/.test(path);
  return isBare && decision !== "allow" ? `**/${path}` : path;
}

export function asIgnoreLine(rule: Permission): string | undefined {
  const glob = rule.tool === "Read" && rule.decision === "deny" && rule.pattern ? projectGlob(rule) : undefined;
  if (glob === undefined) return undefined;
  return glob.startsWith("**/") ? glob.replace(/^\*\*\/(?=[^/#!]+$)/, "") : `/${glob}`;
}

export function asReadDenial({ file, pattern: line }: IgnoredFiles): Permission {
  const isAnchored = /\/./.test(line) && !line.startsWith("**/");
  const path = line.replace(/^(?:\*\*)?\//, "").replace(/\/$/, "/**");
  const pattern = `${isAnchored ? "/" : "**/"}${path}`;
  return { file, decision: "deny", written: `Read(${pattern})`, tool: "Read", pattern };
}
