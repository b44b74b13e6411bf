import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { CommittedTest } from "../../core/definitions.ts";
import { displayPath } from "../../core/workspace.ts";
import { type Rendering, type RenderOptions, renderFile } from "../../language/render.ts";
import { realPath } from "../../system/files.ts";
import { joinSections, splitSections } from "../../text/budget.ts";
import type { Target } from "./targets.ts";

/** What a render into this real path must keep to, or undefined when the file may hold personal results. */
async function sharingOf(output: string, ctx: Context): Promise<CommittedTest | undefined> {
  if (ctx.setting(CORE.commitPersonal)) return undefined;
  return (await import("../files/committed.ts")).committedWith(output, ctx);
}

/**
 * The one way to render a source for a file. Each target gets what it may hold, and a source runs at most twice: once
 * for the files that git would commit, and once for the rest. The targets' outputs are real paths.
 */
export class TargetRenders {
  private readonly renderings = new Map<string, Promise<Rendering>>();
  private readonly withheld = new Map<string, readonly string[]>();
  private readonly outputs: string[];

  constructor(
    private readonly targets: readonly Target[],
    private readonly ctx: Context,
    private readonly options: RenderOptions = {},
  ) {
    this.outputs = targets.flatMap(({ output }) => output ?? []);
  }

  /** With its personal results. */
  whole(source: string): Promise<Rendering> {
    return this.render(source, undefined);
  }

  async of({ source, output }: Target): Promise<Rendering> {
    if (output === undefined) return this.whole(source);
    const isCommitted = await sharingOf(output, this.ctx.forSource(source));
    if (!isCommitted) return this.lessWhatIsLoadedBeside(source, output);
    const rendering = await this.render(source, isCommitted);
    if (rendering.withheld?.length) this.withheld.set(output, rendering.withheld);
    return rendering;
  }

  /** Says what was kept out of which files, and how an assistant gets it. */
  reportWithheld(): void {
    if (this.withheld.size === 0) return;
    const files = Array.from(this.withheld.keys(), (path) => displayPath(path, this.ctx.workspace)).join(" and ");
    const names = [...new Set([...this.withheld.values()].flat())].join(", ");
    this.ctx.warn(
      `git would commit ${files}, so personal results stay out (${names}). ` +
        "Assistants that `perseus install` sets up get them by hook, by MCP or in a file that git ignores.",
    );
  }

  private render(source: string, isCommitted: CommittedTest | undefined): Promise<Rendering> {
    const key = `${isCommitted ? "shared" : "whole"} ${source}`;
    const options = { ...this.options, outputs: this.outputs, isCommitted };
    const rendering = this.renderings.get(key) ?? renderFile(source, this.ctx, options);
    this.renderings.set(key, rendering);
    return rendering;
  }

  /** The own file of an assistant with no hook does not repeat what that assistant reads in AGENTS.md. */
  private async lessWhatIsLoadedBeside(source: string, output: string): Promise<Rendering> {
    const whole = await this.whole(source);
    if (this.outputs.length < 2) return whole;
    const { loadedBeside } = await import("./readers.ts");
    const beside = loadedBeside(output, this.ctx.workspace).map((path) => realPath(path));
    const other = this.targets.find((target) => target.source === source && beside.includes(target.output ?? ""));
    if (!other) return whole;
    const { sectionsBeyond } = await import("../../text/section-difference.ts");
    const known = splitSections((await this.of(other)).text, "");
    const text = joinSections(sectionsBeyond(splitSections(whole.text, ""), known)).trimEnd();
    return { ...whole, text: text && `${text}\n` };
  }
}
