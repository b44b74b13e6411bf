import type { Source } from "../../services/assistants/sources.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { Job } from "./job.ts";

// Text that is always loaded, and says where to find what is not.

/** A quarter of what Codex loads in all. */
const MAX_CHARACTERS = 8000;

/** One line for each source. A list that would itself fill the context names only their folders. */
export function pointersTo<T extends Source>(
  sources: readonly T[],
  nouns: string,
  line: (source: T) => string,
  { lossIn }: Job,
): string {
  const lines = sources.map(line).join("\n");
  if (lines.length <= MAX_CHARACTERS) return lines;
  for (const source of sources)
    lossIn(source)("pointers", `${sources.length} ${nouns} are too many to list, so only their folder is named`);
  const folders = new Set(
    sources.map(({ file }) => codeSpan(/^(?:.*?\/)??(?:agents|skills|instructions)\//.exec(file)?.[0] ?? file)),
  );
  return (
    `${sources.length} ${nouns} are in ${[...folders].join(" and ")}. The front matter of each says what it is for. ` +
    "Search there when you start a task, and follow those that apply."
  );
}

/** Lists agents or skills for an assistant that has neither. */
export function addIndex(heading: "Agents" | "Skills", sources: readonly Source[], job: Job): void {
  const listed = sources.filter((source) => job.mayGoTo(job.adapter.contextFile, source));
  const line = ({ name, file, description }: Source): string =>
    `- ${name} (${codeSpan(file)}): ${oneLine(description)}`;
  if (listed.length > 0) job.addSection(`## ${heading}\n\n${pointersTo(listed, heading.toLowerCase(), line, job)}`);
}
