// The canonical tool names are VS Code's ids. Each belongs to one capability, which an adapter may map in its place.

export const CAPABILITIES = [
  "read",
  "search",
  "edit",
  "execute",
  "web/fetch",
  "web/search",
  "agent",
  "ask",
  "todo",
] as const;
export type Capability = (typeof CAPABILITIES)[number];

const ALIASES: Record<Capability, string[]> = {
  read: ["readfile", "notebookread"],
  search: ["grep", "glob", "list", "codebase", "usages"],
  edit: ["write", "multiedit", "editfiles"],
  execute: ["execute/runinterminal", "bash", "shell", "runcommands", "runinterminal"],
  "web/fetch": ["web", "fetch", "webfetch"],
  "web/search": ["web", "websearch"],
  agent: ["task", "runsubagent"],
  ask: ["vscode/askquestions", "askuserquestion", "question"],
  todo: ["todos", "todowrite"],
};
/** Every tool of these groups has the group's capability. Reading a terminal's output is no right to run commands. */
const WHOLE_GROUPS = ["read", "search", "edit", "agent"];
const BUILT_IN_GROUPS = [...WHOLE_GROUPS, "execute", "web", "vscode", "browser"];

export function capabilitiesOf(tool: string): Capability[] {
  const id = tool.toLowerCase();
  const group = id.split("/")[0] ?? "";
  return CAPABILITIES.filter(
    (each) => each === id || ALIASES[each].includes(id) || (each === group && WHOLE_GROUPS.includes(group)),
  );
}

/** The parts of `server/tool` or `server/*`. Undefined for a built-in tool. */
export function serverTool(tool: string): { server: string; tool: string } | undefined {
  const [, server, name] = /^([^/(]+)\/(.+)$/.exec(tool) ?? [];
  return server && name && !BUILT_IN_GROUPS.includes(server) ? { server, tool: name } : undefined;
}
