import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isTexts, optional, StoredJson } from "../../core/stored-json.ts";
import { describeError } from "../../system/failure.ts";
import { exists, fileFacts, listNames } from "../../system/files.ts";
import { removeFile } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";

const MARKS = new StoredJson<Marks>({
  version: 1,
  shape: { hinted: optional(isTexts), quoted: optional(isTexts), given: optional(isTexts) },
});
/** Past this many conversations, the marks of the older half go. */
export const MAX_CONVERSATIONS = 400;

/** What one conversation has been given. */
export interface Marks {
  started?: boolean;
  /** The keys of the skills and notes that were brought up. */
  hinted?: string[];
  /** The earlier statements that were quoted to it, and those that it was asked to store. */
  quoted?: string[];
  /** Its last automatic checkpoint, and a digest of the work that it describes. */
  checkpoint?: { id: string; digest: string };
  /** Its first and latest prompts, masked, where its transcript cannot be read. */
  requests?: { goal: string; latestRequest?: string };
  /** Digests of the sections that its starts have given. */
  given?: string[];
  /** Digests of the events just answered, where several hooks run for each. */
  answered?: { call: string; at: number; isPrompt: boolean }[];
}

function prune(folder: string): void {
  const names = listNames(folder);
  if (names.length < MAX_CONVERSATIONS) return;
  const dated = names.map((name) => ({ name, time: fileFacts(join(folder, name))?.mtimeMs ?? 0 }));
  for (const { name } of dated.sort((a, b) => b.time - a.time).slice(MAX_CONVERSATIONS / 2)) {
    removeFile(join(folder, name));
  }
}

/** Without an id nothing is remembered. Lost or damaged marks cost only a repeat. */
export class ConversationMarks {
  private readonly path: string | undefined;
  private readonly ctx: Context;

  constructor(assistant: string, id: string | undefined, ctx: Context) {
    const key = id && sha256(JSON.stringify([assistant, id, ctx.workspace])).slice(0, 24);
    this.path = key && join(ctx.stateDir, "conversations", `${key}.json`);
    this.ctx = ctx;
  }

  read(): Marks {
    return (this.path && MARKS.read(this.path)) || {};
  }

  add(marks: Marks): void {
    if (!this.path) return;
    try {
      if (!exists(this.path)) prune(join(this.path, ".."));
      MARKS.write(this.path, { ...this.read(), ...marks });
    } catch (error) {
      this.ctx.warn(`this conversation may be told the same again: ${describeError(error)}`);
    }
  }
}
