import type { Command, Source, Sources } from "../../services/assistants/sources.ts";
import type { Adapter } from "./adapters.ts";
import type { LocalTest } from "./local-files.ts";
import type { ReportLoss } from "./losses.ts";
import type { SkillPlace } from "./placement.ts";

/** What is needed to translate the sources for one target. */
export interface Job {
  adapter: Adapter;
  adapters: readonly Adapter[];
  /** Those that are meant for this target. */
  sources: Sources;
  /** Any of which a text may refer to. */
  allCommands: readonly Command[];
  skillPlace: SkillPlace | undefined;
  isLocal: LocalTest;
  /** False, and reported, when git ignores the source and would commit that file. */
  mayGoTo(path: string | undefined, source: Source): boolean;
  emit(path: string, content: string | Uint8Array, source: Pick<Source, "file" | "isLocal">, mode?: number): void;
  lossIn(source: { file: string }): ReportLoss;
  /** Adds to the block in its context file. */
  addSection(text: string): void;
}
