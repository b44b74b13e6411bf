import type { Sources } from "../../services/assistants/sources.ts";
import { nearMiss } from "../../text/near-miss.ts";

// A body is prose, so a word counts only where it is plainly used as a name, and only when it is close to a real one.

const AGENT_USES = [
  /(?<![\w@/.-])@([a-z][\w-]{3,})(?![\w@/(-]|\.\w)/gi,
  /\b([a-z][a-z-]{3,})_(?:delegate|agent)\b/gi,
  /\bsubagent_type["']?\s*[:=]\s*["'`]?([\w-]{4,})(?![\w:-])/g,
  /`([\w-]{4,})` (?:sub-?)?agent\b/gi,
  /\b(?:delegate|hand (?:off|over)) to `([\w-]{4,})`/gi,
];
const TOOL_USES = [
  /#tool:([\w-]+(?:\/[\w-]+)*)/g,
  /`((?:read|search|edit|execute|web|vscode)\/[a-zA-Z]+)`/g,
  /`(mcp__\w+)`/g,
  /`([\w-]{4,})` tool\b/g,
];
const COMMON_TOOLS = [
  ...["Read", "Edit", "Write", "Bash", "Grep", "Glob", "WebFetch", "WebSearch", "TodoWrite", "NotebookEdit", "Task"],
  ...["read/readFile", "edit/editFiles", "edit/createFile", "execute/runInTerminal", "search/codebase", "web/fetch"],
];

export interface Misspelling {
  kind: "agent" | "tool";
  written: string;
  meant: string;
}

/** `reviewers` and `reviewed` are English for an agent called `reviewer`, and `v2` is no slip for `v1`. */
function isVariant(written: string, meant: string): boolean {
  const stem = (word: string): string =>
    word
      .toLowerCase()
      .replace(/\d+|[-_]/g, "")
      .replace(/(?:e?s|e[dr]?|ing)$/, "");
  return stem(written) === stem(meant) || written.toLowerCase() === `${meant}s`;
}

/** Finds the names in a line that are slips for an agent or tool of these sources. */
export function misspellingFinder({ agents, skills, commands }: Sources): (line: string) => Misspelling[] {
  const listed = agents.flatMap(({ tools = [] }) => tools);
  const asClaudeSpells = listed
    .filter((tool) => /^[^/]+\/[^*]+$/.test(tool))
    .map((tool) => `mcp__${tool.replace("/", "__")}`);
  const names = {
    agent: agents.map(({ name }) => name),
    tool: [...new Set([...COMMON_TOOLS, ...listed, ...asClaudeSpells])],
  };
  const others = [...skills, ...commands].map(({ name }) => name);
  const known = new Set([...names.agent, ...names.tool, ...others].map((name) => name.toLowerCase()));
  const verdicts = new Map<string, string | undefined>();
  const slips = (line: string, kind: Misspelling["kind"], uses: RegExp[]): Misspelling[] =>
    uses
      .flatMap((use) => Array.from(line.matchAll(use), (match) => match[1] as string))
      .filter((written) => !known.has(written.toLowerCase()))
      .flatMap((written) => {
        const meant = verdicts.getOrInsertComputed(`${kind} ${written}`, () => nearMiss(written, names[kind]));
        const isSlip =
          meant &&
          written[0]?.toLowerCase() === meant[0]?.toLowerCase() &&
          (kind === "tool" || !isVariant(written, meant));
        return isSlip ? [{ kind, written, meant }] : [];
      });
  return (line) =>
    /[@`_#]/.test(line) ? [...slips(line, "agent", AGENT_USES), ...slips(line, "tool", TOOL_USES)] : [];
}
