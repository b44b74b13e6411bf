import { join } from "node:path";
import { ASSISTANT_FILES, type AssistantNames, assistantName } from "../../core/assistant-files.ts";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { ANSWERED_EVENTS, type AnsweredEvent } from "../../core/hook-events.ts";
import type { Json, JsonMap } from "../../text/key-path.ts";
import { unknownChoice } from "../../text/near-miss.ts";
import type { AdapterRules, McpRules } from "./adapter.ts";
import type { ToolGuard } from "./agent-limits.ts";

/** Those that `install` wires. Sync alone wires the other, for the agents and denials that need it. */
export type HookEvent = Exclude<AnsweredEvent, "pre-tool">;
export const HOOK_EVENTS = ANSWERED_EVENTS.filter((event) => event !== "pre-tool");

/** Read by the most assistants, and hides nothing where no other context file exists. */
export const COMMON_FILE = "AGENTS.md";

/** Where an assistant looks for one kind of file. The first of each list is the one to write to. */
export interface Folders {
  /** From the top of the workspace. */
  project: readonly string[];
  /** Each starts with `~/`. `userPath` resolves it. */
  user: readonly string[];
}

export interface FileFolders extends Folders {
  /** What follows the name in a file's path, such as `.agent.md` or `/AGENT.md`. */
  suffix: string;
  /** What a person types before a command's name, where that is not `/`. */
  prefix?: string;
}

/** Files that an assistant treats alike. A name may hold one `*`, in its last part. */
export interface ContextKind {
  files: readonly string[];
  /**
   * The folders searched, in loading order: from the top of the disk down to the working folder, from the
   * repository's root down to it, from it up to that root, the root alone, or the working folder alone.
   */
  walk: "ancestors" | "root-down" | "up-to-root" | "root" | "here";
  /** With `first`, an earlier name displaces the later ones in the same folder. */
  perFolder: "all" | "first";
}

export interface ContextFiles {
  /** Loaded before the project's files. */
  user: readonly string[];
  kinds: readonly ContextKind[];
  /** With `first`, the first kind that has a file displaces the later kinds. */
  pick: "all" | "first";
  /** Loaded from the root beside the rest, unless a file's front matter defers it. */
  rules?: readonly string[];
  /** It looks for those in the folder where it starts, and not at the root. */
  rulesInWorkingFolder?: boolean;
  /** A key that replaces the kinds' names or adds paths and globs. The first file that has it counts. */
  setting?: { files: readonly string[]; key: readonly string[]; effect: "replace" | "add" };
  limit?: {
    size: number;
    unit: "bytes" | "characters";
    per: "file" | "project";
    overflow: "cut" | "skip" | "head-and-tail";
  };
  /** Present when `@path`, at a line's start or after a space and outside code, loads that file. */
  imports?: {
    depth: number;
    placement: "append" | "replace";
    /** What becomes of an `@word` that names no file. */
    missing: "ignore" | "overwrite";
    /** Whether a hook's reply is searched for imports too. */
    inHooks: boolean;
    /** A file outside the working folder is imported only once the person approves. */
    approvalOutside?: boolean;
  };
  /** HTML comments on lines of their own never reach the model. */
  dropsComments?: boolean;
  /** It discards the whole of a file for one invisible character, or one phrase of `text/hermes-scan.ts`. */
  scansForThreats?: boolean;
}

/** `project` and `user` name files: the first that exists is edited, else the first is created. */
export interface Hooks extends Folders {
  /** Under each event: `[{hooks: [handler]}]` or `[handler]`. A `plugin` is a whole file that calls our hooks. */
  shape: "groups" | "handlers" | "plugin";
  /** The plugin's file in `templates/plugins/`. */
  plugin?: "opencode" | "cline" | "pi";
  /** It looks for the project's file in the folder where it starts, and not above. */
  workingFolderOnly?: boolean;
  /** A resumed conversation still holds what the hooks said before. */
  keepsReplies?: boolean;
  /** The path of the map of events. */
  key: readonly string[];
  /** Top-level keys that the file must have. */
  required?: JsonMap;
  /** Keys of a handler beside `command` and `timeout`, where the shape is `handlers`. */
  handler?: JsonMap;
  /** The assistant's name for each of our events that it has. */
  events: Partial<Record<HookEvent, string>>;
  /** The events whose reply reaches the model. */
  injects: readonly HookEvent[];
  /** No start event can reply, so a conversation's first prompt carries the context. */
  startsOnPrompt?: boolean;
  /** The compaction event fires before every model request, compacting or not. */
  compactsEveryRequest?: boolean;
  timeoutUnit: "seconds" | "milliseconds";
  /** `{hookSpecificOutput: {hookEventName, additionalContext}}`, or the text under a top-level key of this name. */
  reply: "hookSpecificOutput" | "additional_context" | "context";
  /** A top-level key that gets the text too, for another program of the same assistant. */
  alsoReply?: string;
  /** The reply that lets a prompt through, where that is not `{}`. */
  promptReply?: JsonMap;
  maxBytes: number;
  /** Whether a shell reads the command. */
  shell: boolean;
  /** On Windows that shell is PowerShell, whose built-in version 5 has no `||`. */
  powerShell?: boolean;
  /** Another assistant, whose hooks this one can run as well as its own, and a variable that it sets for them. */
  alsoRuns?: { assistant: string; variable: string };
  /** What the person must still do before a hook runs. */
  consent?: string;
  /** For an assistant whose agent files cannot limit tools. `agents sync` writes this hook, not `install`. */
  guard?: ToolGuard;
}

/** `project` and `user` name files, as for hooks. */
export interface ServerFile extends Folders {
  /** The path of the map of servers. */
  key: readonly string[];
  /** The servers are a list, in a file that only the assistant may create. Each has its name under `name`. */
  isList?: boolean;
  /** One server. The values `{program}`, `{args}` and `{argv}` (both, in one list) are filled in by `serverEntry`. */
  entry: JsonMap;
  /** How the file refers to the environment variable `NAME`, if it can. */
  variable?: string;
  /** Which of the assistant's programs reads it, where not all do. */
  readBy?: string;
  consent?: string;
}

export interface McpConfig extends ServerFile {
  /** The files of its other programs. */
  others?: readonly (ServerFile & Pick<McpRules, "otherKeys">)[];
  /**
   * The name in `initialize` of a client that shares one server among projects, so that the server's folder says nothing.
   * Its plugin starts ours, and names the project.
   */
  sharingClient?: string;
}

/** One file of `templates/assistants/`. */
export interface Assistant extends AssistantNames {
  version: number;
  title: string;
  /** The real client that `scripts/check-clients` has run. Absent when the set-up has never been run. */
  tried?: string;
  /** The file that `init --profile` renders into, where that is not AGENTS.md. */
  profileOutput?: string;
  /** `agents import` can read its files. */
  importable?: boolean;
  /** How it works unattended, from standard input to standard output: the command, and the arguments for each mode. */
  worker?: { command: string[]; write: string[]; "read-only"?: string[] };
  /** The environment variable that moves its user files, and the start of the paths that it replaces, and any `also` moved. */
  home?: { variable: string; replaces: string; also?: Record<string, string> };
  /** Any of these files, folders or programs shows that it is in use. */
  detect: Folders & { programs: readonly string[] };
  context: ContextFiles;
  /** Absent when no hook of its own can give the model text. */
  hooks?: Hooks;
  /** For want of a hook: a file that it loads and that displaces none, and the text that it must start with. */
  ownFile?: { path: string; preamble?: string };
  mcp: McpConfig;
  /** `listing` is how much of the skills' names and descriptions it shows the model. */
  skills: Folders & { listing?: { characters: number; perDescription: number }; consent?: string };
  agents?: FileFolders;
  commands?: FileFolders;
  /** The user's list of installed plugins, and the settings that turn them on, of which the later wins. */
  plugins?: { installed: string; settings: Folders };
  /** How `agents sync` spells sources for it. The folders above are its defaults. */
  adapter: AdapterRules;
}

// A test checks the files against these types' choices.
export const ASSISTANTS = ASSISTANT_FILES as readonly unknown[] as readonly Assistant[];

/** The absolute form of a `~/…` path from the assistant's file. */
export function userPath({ name, home }: Assistant, path: string, ctx: Context): string {
  // Hermes's home also follows its active profile.
  const moved = name === "hermes" ? configuredHermesHome(ctx) : home && ctx.host.env[home.variable];
  const rest = home && path.startsWith(`${home.replaces}/`) ? path.slice(home.replaces.length) : home?.also?.[path];
  return moved && rest ? join(ctx.path(moved), rest) : join(ctx.home, path.slice(1));
}

/** The names that an assistant loads from one folder, when some of those present displace others. */
export function namesLoaded(
  { kinds, pick }: Pick<ContextFiles, "kinds" | "pick">,
  isPresent: (name: string) => boolean,
): string[] {
  const found = kinds
    .map(({ files, perFolder }) => files.filter(isPresent).slice(0, perFolder === "first" ? 1 : undefined))
    .filter((names) => names.length > 0);
  return found.slice(0, pick === "first" ? 1 : undefined).flat();
}

export function findAssistant(typed: string): Assistant | undefined {
  const name = assistantName(typed);
  return ASSISTANTS.find((assistant) => assistant.name === name);
}

export function requireAssistant(typed: string): Assistant {
  const found = findAssistant(typed);
  if (found) return found;
  throw unknownChoice(
    "assistant",
    typed,
    ASSISTANTS.map(({ name }) => name),
  );
}

/** A template with each value that is a placeholder replaced, or dropped when it has none. */
export function filled(template: JsonMap, values: Record<string, Json | undefined>): JsonMap {
  return Object.fromEntries(
    Object.entries(template).flatMap(([key, value]) => {
      const result = typeof value === "string" && Object.hasOwn(values, value) ? values[value] : value;
      return result === undefined ? [] : [[key, result]];
    }),
  );
}

/** A stdio server as the assistant's MCP file spells it. */
export function serverEntry({ entry }: ServerFile, program: string, args: string[]): JsonMap {
  return filled(entry, { "{program}": program, "{args}": args, "{argv}": [program, ...args] });
}
