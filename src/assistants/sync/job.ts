import type { Source, Sources } from "../../services/assistants/sources.ts";
import type { JsonMap } from "../../text/key-path.ts";
import type { Adapter } from "./adapters.ts";
import { markdownDocument } from "./documents.ts";
import type { LocalTest } from "./local-files.ts";
import type { ReportLoss } from "./losses.ts";
import { leastSharedFolder } from "./placement.ts";

/** What is needed to translate the sources for one target. */
export interface Job {
  adapter: Adapter;
  adapters: readonly Adapter[];
  sources: Sources;
  isLocal: LocalTest;
  emit(path: string, content: string | Uint8Array, source: Source, mode?: number): void;
  lossIn(source: { file: string }): ReportLoss;
  /** The sections of its context file. */
  sections: string[];
}

export function emitAsSkill(job: Job, source: Source, fields: JsonMap, body: string): void {
  const { adapter, adapters, sources, emit, lossIn } = job;
  const folder = leastSharedFolder(adapter, adapters);
  const isCommand = sources.commands.includes(source);
  const rivals = [...sources.skills, ...(isCommand && adapter.agentsAs === "skills" ? sources.agents : [])];
  if (folder === undefined) lossIn(source)("file", "it has no place for this");
  else if (rivals.some(({ name }) => name === source.name))
    lossIn(source)("file", "it would become a skill, and one has its name");
  else emit(`${folder}/${source.name}/SKILL.md`, markdownDocument(fields, body, source.file), source);
}
