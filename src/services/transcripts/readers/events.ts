import type { Event } from "../transcript.ts";
import { type Fields, text } from "./records.ts";

type Time = number | undefined;

const MAX_RESULT_LENGTH = 4000;

/** Elements that assistants wrap around text which they put in the person's turn. */
const INJECTED_ELEMENT =
  /(?:^[ \t]*<((?:local-)?command-[a-z]+|bash-(?:input|stdout|stderr)|ide_[a-z_]+|[a-z-]+-hook|[a-z_]+_(?:context|instructions|notification)|hook_prompt|[a-z]+-(?:notification|message|context)|user-memory-input|user_(?:shell_command|action)|turn_aborted|state_snapshot|recommended_plugins|skill|INSTRUCTIONS)|<(system-reminder|hook_context))(?: [^<>]{0,400})?>/gm;

/** How whole texts that nobody typed begin. */
const INJECTED_OPENING =
  /^(?:# AGENTS\.md instructions|Caveat: The messages below|This session is being continued from|Another language model started to solve|Base directory for this skill:|\w+ hook (?:feedback|blocking error|success)|Warning: apply_patch was requested|This is the Gemini CLI\.|System: Please continue|<\/?image\b[^>]*>$|\[(?:Request interrupted|CONTEXT (?:COMPACTION|SUMMARY)|(?:SYSTEM|System|System note|IMPORTANT):|Your active task list))/;

function typedPart(whole: string): string {
  let kept = "";
  let from = 0;
  INJECTED_ELEMENT.lastIndex = 0;
  for (let match = whole.includes("<") && INJECTED_ELEMENT.exec(whole); match; match = INJECTED_ELEMENT.exec(whole)) {
    const closing = `</${match[1] ?? match[2]}>`;
    const end = whole.indexOf(closing, match.index);
    kept += whole.slice(from, match.index);
    from = end < 0 ? whole.length : end + closing.length;
    INJECTED_ELEMENT.lastIndex = from;
  }
  const typed = (kept + whole.slice(from)).trim().replace(/^\[Workspace::v1:[^\]]*\]\s*/, "");
  return INJECTED_OPENING.test(typed) ? "" : typed;
}

/** A list of one message, or of none when nothing of the speaker's own is left. */
export function message(kind: "user" | "assistant", parts: readonly string[], time: Time): Event[] {
  const own = parts.map((part) => (kind === "user" ? typedPart(part) : part.trim())).filter(Boolean);
  return own.length === 0 ? [] : [{ kind, time, text: own.join("\n\n") }];
}

const SHELL_TOOL = /^(?:bash|powershell|shell|shell_command|local_shell|exec_command|run_shell_command|terminal)$/i;
const EDIT_TOOL = /^(?:write|edit|multiedit|notebookedit|write_file|replace|patch|apply_patch)$/i;

function commandOf(input: Fields): string {
  const command = input.command ?? input.cmd;
  if (!Array.isArray(command)) return text(command);
  return command.length === 3 && /^-(?:l?c|Command)$/.test(text(command[1])) ? text(command[2]) : command.join(" ");
}

function patchedFiles(patch: string): string[] {
  const headings = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return Array.from(headings, (heading) => (heading[1] ?? "").trim());
}

export function call(id: unknown, name: unknown, input: Fields, time: Time): Event {
  const tool = text(name);
  let command = SHELL_TOOL.test(tool) ? commandOf(input) : "";
  let files: string[] = [];
  if (command.startsWith("apply_patch")) {
    files = patchedFiles(command);
    command = "";
  } else if (EDIT_TOOL.test(tool)) {
    const file = text(input.file_path ?? input.filePath ?? input.notebook_path ?? input.path);
    files = file ? [file] : patchedFiles(text(input.input ?? input.patch ?? input.patchText));
  }
  return { kind: "call", time, id: text(id), tool, command: command || undefined, files };
}

export function result(id: unknown, failed: boolean, output: string, time: Time): Event {
  // Whole lines only: half of a secret would no longer match its rule.
  const end = output.length > MAX_RESULT_LENGTH ? output.lastIndexOf("\n", MAX_RESULT_LENGTH) + 1 : output.length;
  return { kind: "result", time, id: text(id), failed, text: output.slice(0, end) };
}

export function isFailingCode(code: unknown): boolean {
  return typeof code === "number" && code !== 0;
}
