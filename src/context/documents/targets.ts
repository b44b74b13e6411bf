import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { DEFAULT_SOURCE, displayPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";

/** A source and where it goes; with no output, that is stdout. */
export interface Target {
  source: string;
  output?: string;
  /** The result goes between two marker comments, and the rest of the file is left alone. */
  block: boolean;
  /** The most bytes that the result may take. */
  budget?: number;
  /** Set for a pack's target, which is also held to the limit of any assistant that reads it. */
  name?: string;
}

export function defaultSource(ctx: Context): string {
  const source = join(ctx.workspace, DEFAULT_SOURCE);
  if (exists(source)) return source;
  throw new Failure(`there is no ${displayPath(source, ctx.host.cwd)}`, {
    hint: "Run `perseus init`, or name a source.",
  });
}

/** What a command works on when no source is named: the pack's targets, or the default source. */
export async function defaultTargets(ctx: Context): Promise<Target[]> {
  const { readRenderTargets } = await import("./store.ts");
  return readRenderTargets(ctx) ?? [{ source: defaultSource(ctx), block: false }];
}
