// The one list of assistants: the files of templates/assistants/. `services/assistants` describes the rest of each file.
import { join } from "node:path";
import { listNames } from "../system/files.ts";

declare const BUILT_ASSISTANTS: AssistantNames[] | undefined;

export interface AssistantNames {
  name: string;
  /** Other spellings, accepted wherever the name is. */
  aliases?: readonly string[];
  /** Its place in every list. Those without one follow, by name. */
  order?: number;
  /**
   * What it sets for the commands that its model runs. A variable that a person's own terminal may have as well,
   * such as `CURSOR_TRACE_ID` or `CODEX_HOME`, does not belong here.
   */
  variables: readonly string[];
}

function readFiles(): AssistantNames[] {
  const folder = join(import.meta.dir, "../../templates/assistants");
  const files = listNames(folder).filter((name) => name.endsWith(".json"));
  const place = ({ order }: AssistantNames): number => order ?? Number.MAX_SAFE_INTEGER;
  const assistants = files.sort().map((name): AssistantNames => import.meta.require(join(folder, name)));
  return assistants.sort((a, b) => place(a) - place(b));
}

export const ASSISTANT_FILES = typeof BUILT_ASSISTANTS === "undefined" ? readFiles() : BUILT_ASSISTANTS;

/** An assistant's own name for any spelling of it. Another word comes back trimmed and in lower case. */
export function assistantName(typed: string): string {
  const word = typed.trim().toLowerCase();
  return ASSISTANT_FILES.find(({ aliases }) => aliases?.includes(word))?.name ?? word;
}
