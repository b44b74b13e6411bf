import type { JsonMap } from "../../text/key-path.ts";

// The canonical sources, once read.

/** Where the folders of sources may lie, from the top of the workspace. */
export const SOURCE_ROOTS = ["", ".perseus/"];
/** What the last sync wrote. */
export const SYNC_MANIFEST = ".perseus/agents.lock.json";

export interface Source {
  name: string;
  /** From the top of the workspace, with forward slashes. */
  file: string;
  description: string;
  /** The whole front matter, with numbers and booleans typed. */
  fields: JsonMap;
  body: string;
  /** The line of `file` on which the body starts. */
  bodyLine: number;
  /** The body started with `@perseus`, and now holds the result. */
  isRendered?: true;
  /** Git ignores it, so it goes only where git ignores the copy too. */
  isLocal?: boolean;
  /** The only targets that it is for, if it names any. */
  targets?: string[];
}

export interface Command extends Source {
  /** A `name` such as `git:fix`, which it keeps wherever commands have subfolders. */
  group?: string;
}

export interface Handoff {
  agent: string;
  label: string;
  prompt: string;
}

export interface Agent extends Source {
  /** Undefined grants every tool; an empty list grants none. `mcp_tools` is folded in as `server/tool`. */
  tools: string[] | undefined;
  skills: string[];
  handoffs: Handoff[];
}

export interface Rule extends Source {
  /** From `applyTo`, `globs` or `paths`. */
  globs: string[];
  /** Without globs a rule is always on, unless `alwaysApply: false` leaves it to the model or the person. */
  when: "always" | "globs" | "requested";
}

export interface SkillFile {
  /** From the skill's folder. */
  path: string;
  bytes: Uint8Array;
  mode: number;
}

export interface Skill extends Source {
  /** The text of `SKILL.md` above the body. */
  head: string;
  /** Everything beside `SKILL.md`. */
  files: SkillFile[];
  /** Only a person may start it. */
  isManual: boolean;
}

/** It has a `command` or a `url`. Any text may refer to a variable as `${NAME}`. */
export interface Server {
  name: string;
  file: string;
  command?: string;
  args: string[];
  env: Record<string, string>;
  url?: string;
  headers: Record<string, string>;
  /** Every other key, such as `type` or `cwd`. */
  others: JsonMap;
  /** For a server of a list that git ignores: the same with `variables` in place of its literal secrets. */
  shareable?: { server: Server; variables: string[] };
}

export interface Sources {
  agents: Agent[];
  skills: Skill[];
  rules: Rule[];
  /** `$ARGUMENTS` is all that was typed, and `$1` the first word. */
  commands: Command[];
  servers: Server[];
}
