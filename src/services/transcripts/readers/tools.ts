// What the assistants' tools do, told from a tool's name and input.
import { patchedFiles } from "../../../text/patch-files.ts";
import type { Use } from "../transcript.ts";
import { type Fields, list, parsed, text } from "./records.ts";

const SHELL_TOOL =
  /^(?:bash|powershell|shell|shell_command|local_shell|exec_command|run_?(?:shell|terminal)_?command|terminal)$/i;
const EDIT_TOOL =
  /^(?:write|create|edit|editor|multi_?edit|notebookedit|write_file|replace|str_?replace|delete|(?:apply_?)?patch|create_new_file|edit_existing_file|single_find_and_replace)$/i;
const SKILL_TOOL = /^(?:skills?|activate_skill|use_skill|skill_view)$/i;
const AGENT_TOOL = /^(?:agent|task|invoke_agent|spawn_agent)$/i;
const TODO_TOOL = /^(?:todo|todo_?write|write_todos|update_plan|update_todo|checklist)$/i;
const CLOSED = /^(?:completed|done|cancell?ed|deleted)$/;

function shellText(tool: string, input: Fields): string {
  if (!SHELL_TOOL.test(tool)) return "";
  const command = input.command ?? input.cmd;
  if (!Array.isArray(command)) return text(command);
  return command.length === 3 && /^-(?:l?c|Command)$/.test(text(command[1])) ? text(command[2]) : command.join(" ");
}

export function commandOf(tool: string, input: Fields): string | undefined {
  const command = shellText(tool, input);
  return command === "" || command.startsWith("apply_patch") ? undefined : command;
}

export function filesOf(tool: string, input: Fields): string[] {
  const command = shellText(tool, input);
  if (command.startsWith("apply_patch")) return patchedFiles(command);
  if (!EDIT_TOOL.test(tool)) return [];
  const file = text(input.file_path ?? input.filePath ?? input.filepath ?? input.notebook_path ?? input.path);
  return file ? [file] : patchedFiles(text(input.input ?? input.patch ?? input.patchText));
}

export function useOf(tool: string, input: Fields): Use | undefined {
  const named = (kind: Use["kind"], name: unknown): Use | undefined =>
    text(name) ? { kind, name: text(name) } : undefined;
  if (SKILL_TOOL.test(tool)) return named("skill", input.skill ?? input.skill_name ?? input.name);
  if (AGENT_TOOL.test(tool)) return named("agent", input.subagent_type ?? input.agent_type ?? input.agent_name);
  if (tool === "SlashCommand") return named("command", /^\/?(\S+)/.exec(text(input.command))?.[1]);
  if (/^mcp_|__/.test(tool)) return named("mcp", tool.replace(/^mcp__?/, "").replace("__", "/"));
  // Codex has no tool for skills: its model reads the file.
  return named(
    "skill",
    /^(?:cat|sed -n \S+) \S*\/skills\/(?:\S*\/)?([^/\s]+)\/SKILL\.md\b/.exec(shellText(tool, input))?.[1],
  );
}

export function isOpenTodo({ status }: Fields): boolean {
  return !CLOSED.test(text(status));
}

/** The open items, for a tool that sets the whole to-do list. */
export function todosOf(tool: string, input: Fields): string[] | undefined {
  // A call that merges gives only the items that changed.
  if (!TODO_TOOL.test(tool) || input.merge === true) return undefined;
  const given = input.todos ?? input.plan ?? input.checklist;
  const items = parsed(given) ?? given;
  if (typeof items === "string")
    return Array.from(items.matchAll(/^[ \t]*[-*] \[ \] (.+)$/gm), ([, item = ""]) => item);
  if (!Array.isArray(items)) return undefined;
  return list(items)
    .filter(isOpenTodo)
    .flatMap((item) => text(item.content ?? item.step ?? item.description) || []);
}
