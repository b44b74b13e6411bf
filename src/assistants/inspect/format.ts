import { formatPlace } from "../../system/failure.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import type { HostFile } from "../hooks/host-files.ts";
import type { Problem } from "./problems.ts";

const MAX_SHOWN = 40;
const MAX_PROBLEM_LENGTH = 400;

/** `tokens` counts only what reaches the model. */
export interface FileRow extends Pick<HostFile, "path" | "origin" | "state" | "bytes"> {
  by: string | null;
  tokens: number;
}

export interface Inspection {
  name: string;
  title: string;
  /** How Perseus's context arrives: live, as of the last render, or not at all. */
  context: "hook" | "render" | "none";
  tokens: number;
  files: FileRow[];
  /** Null for an assistant that has no hooks. */
  hook: { installed: string[]; bytes: number; tokens: number; left_out: string[] } | null;
  problems: Problem[];
}

function size({ bytes, tokens }: { bytes: number; tokens: number }): string {
  return `${plural(bytes, "byte")}, ${plural(tokens, "token")}`;
}

function fileLine(file: FileRow): string {
  const notes = {
    loaded: file.by && `imported by ${file.by}`,
    cut: "cut off",
    skipped: "not loaded",
    hidden: `hidden by ${file.by}`,
    deferred: "loaded only when it applies",
    unreadable: "unreadable",
  };
  return `  ${oneLine(`${file.path}: ${size(file)}${notes[file.state] ? ` (${notes[file.state]})` : ""}`)}`;
}

function problemLine({ file, line, message, hint }: Problem): string {
  return `  ⚠ ${oneLine(`${file ? `${formatPlace({ file, line })}: ` : ""}${message}`, MAX_PROBLEM_LENGTH)}. ${hint}`;
}

function hookLines({ hook, name, context, problems }: Inspection): string[] {
  if (!hook)
    return [`  It has no hooks, so ${context === "render" ? "it gets the last render" : "no live context reaches it"}`];
  if (hook.installed.length === 0 && problems.some(({ kind }) => kind === "hook")) return [];
  if (hook.installed.length === 0) return [`  Perseus hook: not installed (\`perseus install --target ${name}\`)`];
  return [`  Perseus hook (${hook.installed.join(", ")}): ${hook.bytes === 0 ? "nothing to add" : size(hook)}`];
}

export function formatInspection(inspection: Inspection): string {
  const { title, tokens, files, problems } = inspection;
  return [
    `${title}: about ${plural(tokens, "token")} at the start`,
    ...(files.length === 0 ? ["  No context files"] : capLines(files.map(fileLine), MAX_SHOWN, "  ")),
    ...hookLines(inspection),
    ...capLines(problems.map(problemLine), MAX_SHOWN, "  "),
  ].join("\n");
}
