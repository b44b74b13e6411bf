import { join } from "node:path";
import claudeCode from "../../../templates/assistants/claude-code.json";
import cline from "../../../templates/assistants/cline.json";
import codex from "../../../templates/assistants/codex.json";
import continueDev from "../../../templates/assistants/continue.json";
import copilot from "../../../templates/assistants/copilot.json";
import cursor from "../../../templates/assistants/cursor.json";
import geminiCli from "../../../templates/assistants/gemini-cli.json";
import hermes from "../../../templates/assistants/hermes.json";
import opencode from "../../../templates/assistants/opencode.json";
import rovodev from "../../../templates/assistants/rovodev.json";
import windsurf from "../../../templates/assistants/windsurf.json";
import type { Context } from "../../core/context.ts";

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

/** One file of `templates/assistants/`. */
export interface Assistant {
  version: number;
  name: string;
  title: string;
  /** The environment variable that moves its user files, and the start of the paths that it replaces. */
  home?: { variable: string; replaces: string };
  /** `listing` is how much of the skills' names and descriptions it shows the model. */
  skills: Folders & { listing?: { characters: number; perDescription: number } };
  agents?: FileFolders;
  commands?: FileFolders;
}

export const ASSISTANTS: readonly Assistant[] = [
  claudeCode,
  codex,
  geminiCli,
  opencode,
  copilot,
  cursor,
  windsurf,
  cline,
  continueDev,
  hermes,
  rovodev,
];

/** The absolute form of a `~/…` path from the assistant's file. */
export function userPath({ home }: Assistant, path: string, ctx: Context): string {
  const moved = home && path.startsWith(`${home.replaces}/`) ? ctx.host.env[home.variable] : undefined;
  return home && moved ? join(ctx.path(moved), path.slice(home.replaces.length)) : join(ctx.home, path.slice(1));
}
