import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { Source, Sources } from "../../services/assistants/sources.ts";
import { Failure } from "../../system/failure.ts";

const HEADER = /^\s*@perseus(?:\s|$)/i;

async function rendered<T extends Source>(source: T, ctx: Context): Promise<T> {
  if (!HEADER.test(source.body)) return source;
  const { Renderer } = await import("../../language/render.ts");
  const { committedInWorkspace } = await import("../../context/files/committed.ts");
  // One body goes to the files of every target, and those are made to be committed.
  const isCommitted = ctx.setting(CORE.commitPersonal) ? undefined : await committedInWorkspace(ctx);
  const looking = ctx.derive({ workspace: ctx.workspace, isLook: true });
  // The blank lines keep the file's line numbers.
  const padded = "\n".repeat(source.bodyLine - 1) + source.body;
  const renderer = new Renderer(looking, { isCommitted });
  const { text, directives, withheld = [] } = await renderer.source(padded, join(ctx.workspace, source.file));
  const failed = directives.find(({ status, holdsWarning }) => status === "warning" && !holdsWarning);
  if (failed)
    throw new Failure((failed.message ?? `@${failed.directive} failed`).replace(/\.$/, ""), {
      place: { file: failed.file, line: failed.line },
    });
  if (withheld.length > 0) {
    ctx.warn(
      `${source.file} is synced into files for git to commit, so personal results stay out (${withheld.join(", ")}). ` +
        "Put them in .perseus/context.md, which the hook delivers.",
    );
  }
  return { ...source, body: text.replace(/^\n+/, "\n"), isRendered: true };
}

/** Renders each body that starts with `@perseus`. A directive that fails makes its source invalid. */
export async function renderSources(sources: Sources, ctx: Context): Promise<Sources> {
  const inTurn = <T extends Source>(items: T[]): Promise<T[]> => Array.fromAsync(items, (item) => rendered(item, ctx));
  return {
    agents: await inTurn(sources.agents),
    skills: await inTurn(sources.skills),
    rules: await inTurn(sources.rules),
    commands: await inTurn(sources.commands),
    servers: sources.servers,
  };
}
