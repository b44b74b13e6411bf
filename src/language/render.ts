import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import type { Call, CommittedTest, Directive, Resolved, Resource } from "../core/definitions.ts";
import { sourcePath } from "../core/gates.ts";
import type { AnyArgs } from "../core/params.ts";
import { readText } from "../core/text-files.ts";
import { baseOfSource, displayPath } from "../core/workspace.ts";
import { Failure } from "../system/failure.ts";
import { realPath } from "../system/files.ts";
import { bindArguments, bindCache, type CacheSpec } from "./bind.ts";
import { conditionResource, holds, parseCondition } from "./conditions.ts";
import { failed, ignoreDependency, invoke, isSlow, type Outcome, type Run } from "./invoke.ts";
import { directiveLookup } from "./lookup.ts";
import { isSource, parse } from "./parse.ts";
import { closeGaps, gapFor, hasGap, isDeclaredPersonal, namesPersonal } from "./personal.ts";
import {
  type DirectiveRecord,
  joinPieces,
  type Piece,
  type Rendering,
  textInPlace,
  textPiece,
  withGathered,
  worstStatus,
} from "./pieces.ts";
import { Scheduler } from "./schedule.ts";
import type { CallNode, DirectiveLookup, IfNode, Node } from "./tree.ts";
import { MAX_RESOLVED_BYTES } from "./turns.ts";

export type { DirectiveRecord, Rendering };

/** Includes can multiply, so a render has a ceiling of its own. */
const MAX_DIRECTIVES = 20_000;

export interface RenderOptions {
  /** The caller has held the source to the workspace boundary by a rule of its own. */
  isPathChecked?: true;
  /** Neither read nor write the disk cache. */
  noCache?: boolean;
  /** One directive at a time, in source order. */
  serial?: boolean;
  /** Where relative paths start. By default the folder of the source, or the named workspace. */
  base?: string;
  /** The real paths that the result will be written to. */
  outputs?: readonly string[];
  /** Given for a file that git would commit, and leaves out all that is personal. */
  isCommitted?: CommittedTest;
}

interface Scope {
  file: string;
  /** The sources being rendered, outermost first. */
  chain: readonly string[];
  /** Passes dependencies up to a cached directive around this place. */
  dependOn: Call["dependOn"];
}

export class Renderer {
  private readonly run: Run;
  private readonly lookup: DirectiveLookup;
  private readonly base: string;
  private readonly serial: boolean;
  private calls = 0;
  private resolvedBytes = 0;

  constructor(
    ctx: Context,
    private readonly options: RenderOptions = {},
  ) {
    this.run = {
      ctx,
      useCache: !options.noCache,
      isForCommit: options.isCommitted !== undefined,
      scheduler: new Scheduler(ctx.setting(CORE.maxParallel)),
      shared: new Map(),
    };
    this.lookup = directiveLookup(ctx);
    this.base = options.base ?? ctx.workspace;
    this.serial = options.serial || !ctx.setting(CORE.parallel);
  }

  /** Renders text that is, or stands for, the file at `path`. */
  async source(text: string, path: string, outer?: Scope): Promise<Rendering> {
    const { ctx } = this.run;
    const file = displayPath(path, ctx.workspace);
    const document = parse(text, this.lookup, file);
    if (!document.active) return { text, directives: [] };
    const chain = [...(outer?.chain ?? []), path];
    const dependOn = outer?.dependOn ?? ignoreDependency;
    if (outer) this.refuseEndlessIncludes(chain);
    const rendering = withGathered(await this.nodes(document.nodes, { file, chain, dependOn }));
    if (outer) return rendering;
    this.refuseExcess(file);
    return this.options.isCommitted ? { ...rendering, ...closeGaps(rendering.text) } : rendering;
  }

  /** Runs one directive from bound arguments, as a protocol or a prefetch rule supplies them. */
  async directive(
    directive: Directive,
    args: AnyArgs,
    { body = "", cache }: { body?: string; cache?: CacheSpec } = {},
  ): Promise<Outcome> {
    const span = { line: 1, column: 1, length: 0 };
    const node = { directive, span, body, position: "line" } as const;
    return this.invokeNode(
      node,
      args,
      cache,
      { file: `@${directive.name}`, chain: [], dependOn: ignoreDependency },
      [],
    );
  }

  private refuseEndlessIncludes(chain: readonly string[]): void {
    const names = (): string => chain.map((path) => displayPath(path, this.run.ctx.workspace)).join(" → ");
    if (new Set(chain).size < chain.length)
      throw new Failure(`includes form a cycle: ${names()}`, { hint: "Remove one of them." });
    const limit = this.run.ctx.setting(CORE.maxIncludeDepth);
    if (chain.length - 1 > limit) {
      throw new Failure(`includes nest more than ${limit} deep: ${names()}`, {
        hint: "Raise `render.max_include_depth`.",
      });
    }
  }

  private get isOverLimit(): boolean {
    return this.calls > MAX_DIRECTIVES || this.resolvedBytes > MAX_RESOLVED_BYTES;
  }

  private refuseExcess(file: string): void {
    if (!this.isOverLimit) return;
    const limit =
      this.calls > MAX_DIRECTIVES ? `${MAX_DIRECTIVES} directives` : `${MAX_RESOLVED_BYTES} bytes of results`;
    throw new Failure(`the render passes the limit of ${limit}`, {
      place: { file },
      hint: "Include less, or split the source.",
    });
  }

  private async nodes(nodes: readonly Node[], scope: Scope): Promise<Piece> {
    const pieces: (Piece | Promise<Piece>)[] = [];
    if (!this.serial && nodes.some((node) => node.kind === "call" && isSlow(node.directive))) {
      this.run.headStart ??= new Promise((resume) => setImmediate(resume));
    }
    for (const node of nodes) {
      if (node.kind !== "text") this.calls++;
      if (this.isOverLimit) break;
      const piece =
        node.kind === "text"
          ? textPiece(node.text)
          : node.kind === "if"
            ? this.branch(node, scope)
            : this.call(node, scope);
      pieces.push(this.serial ? await piece : piece);
    }
    return joinPieces(await Promise.all(pieces), nodes);
  }

  private record(node: CallNode | IfNode, scope: Scope, outcome: Outcome, startedAt: number): DirectiveRecord {
    const bytes = Buffer.byteLength(outcome.text);
    this.resolvedBytes += bytes;
    return {
      directive: node.kind === "if" ? "@if" : `@${node.directive.name}`,
      file: scope.file,
      line: node.span.line,
      column: node.span.column,
      status: outcome.status,
      ms: Math.round((performance.now() - startedAt) * 10) / 10,
      bytes,
      message:
        outcome.problem ?? (outcome.status === "warning" ? /⚠ ([^|\n]*)/.exec(outcome.text)?.[1]?.trim() : undefined),
    };
  }

  private namesPersonal(resources: readonly Resource[]): boolean {
    const { isCommitted } = this.options;
    return isCommitted !== undefined && namesPersonal(resources, this.base, isCommitted, this.run.ctx);
  }

  private gap(node: CallNode | IfNode, scope: Scope): Piece {
    const record = this.record(node, scope, { text: "", status: "personal" }, performance.now());
    const end = node.kind === "if" || node.position === "line" ? "\n" : "";
    return textPiece(gapFor(record.directive.slice(1)) + end, record);
  }

  private async branch(node: IfNode, scope: Scope): Promise<Piece> {
    const startedAt = performance.now();
    const { ctx, scheduler } = this.run;
    const warning = (error: unknown): Piece => {
      const outcome = failed("if", error, ctx);
      return textPiece(`${outcome.text}\n\n`, this.record(node, scope, outcome, startedAt));
    };
    const malformed = node.problem && new Failure(node.problem.message, { hint: node.problem.hint });
    let taken: boolean;
    try {
      const condition = parseCondition(node.condition);
      // Showing either branch would reveal the result of a condition that is personal.
      if (this.namesPersonal([conditionResource(condition)])) {
        return joinPieces([...(malformed ? [warning(malformed)] : []), this.gap(node, scope)]);
      }
      const test = (): boolean | Promise<boolean> =>
        holds(condition, ctx, { base: this.base, dependOn: scope.dependOn });
      taken = await scheduler.inOrder([conditionResource(condition)], async () =>
        condition.kind === "query" ? scheduler.bounded(test) : test(),
      );
    } catch (error) {
      return warning(error);
    }
    const head = malformed
      ? warning(malformed)
      : textPiece("", this.record(node, scope, { text: "", status: "ok" }, startedAt));
    return joinPieces([head, await this.nodes(taken ? node.consequent : node.alternative, scope)]);
  }

  private async call(node: CallNode, scope: Scope): Promise<Piece> {
    const startedAt = performance.now();
    const { directive } = node;
    const inner: Piece[] = [];
    let outcome: Outcome;
    try {
      const args = bindArguments(node);
      const cache = bindCache(node, args);
      const resources = directive.resources?.(args) ?? [];
      const isPersonal = isDeclaredPersonal(directive, args);
      if (this.options.isCommitted && (isPersonal || this.namesPersonal(resources))) return this.gap(node, scope);
      outcome = await this.run.scheduler.inOrder(resources, () => this.invokeNode(node, args, cache, scope, inner));
      // A container's result depends on its whole body, so it is left out if a personal part of that body was.
      if (this.options.isCommitted && node.children && [outcome, ...inner].some(({ text }) => hasGap(text)))
        return this.gap(node, scope);
    } catch (error) {
      outcome = failed(directive.name, error, this.run.ctx);
    }
    const record = this.record(node, scope, outcome, startedAt);
    const held = inner.flatMap((piece) => piece.directives);
    if (outcome.problem === undefined && worstStatus(held) === "warning") record.holdsWarning = true;
    const directives = [record, ...held];
    const gathered = inner.flatMap((piece) => piece.gathered);
    if (directive.gatherUnder && outcome.status !== "warning") {
      return { text: "", directives, gathered: [[directive.gatherUnder, outcome.text]] };
    }
    const own = { text: textInPlace(node, outcome), directives, gathered };
    // An unclosed container took in the rest of the document, which must still come out.
    return node.problem && node.children ? joinPieces([own, await this.nodes(node.children, scope)], [node]) : own;
  }

  /** `inner` gains whatever the directive rendered on its way. */
  private invokeNode(
    node: Pick<CallNode, "directive" | "span" | "body" | "position" | "children">,
    args: AnyArgs,
    cache: CacheSpec | undefined,
    scope: Scope,
    inner: Piece[],
  ): Promise<Outcome> {
    const { directive, body } = node;
    const inline = node.position !== "line";
    const prepare = async (dependOn: Call["dependOn"]): Promise<Call> => {
      const nested = { ...scope, dependOn };
      const renderSource = async (text: string, path: string): Promise<Resolved> => {
        const rendering = await this.source(text, path, nested);
        inner.push({ ...rendering, gathered: [] });
        const status = worstStatus(rendering.directives);
        return status ? { text: rendering.text, status } : rendering.text;
      };
      const rendered = node.children && (await this.nodes(node.children, nested));
      if (rendered) inner.push(rendered);
      const bodyStatus = rendered && worstStatus(rendered.directives);
      const place = { file: scope.file, ...node.span };
      return {
        place,
        outputs: this.options.outputs ?? [],
        isCommitted: this.options.isCommitted,
        base: this.base,
        body: rendered?.text ?? body,
        bodyStatus,
        inline,
        dependOn,
        renderSource,
      };
    };
    const leftRows = (): boolean => inner.some(({ gathered }) => gathered.length > 0);
    const outer = scope.dependOn;
    return invoke({ directive, args, cache, body, base: this.base, inline, outer, prepare, leftRows }, this.run);
  }
}

/** Renders a source file in the workspace that it lies in. */
export function renderFile(path: string, ctx: Context, options: RenderOptions = {}): Promise<Rendering> {
  const [own, real] = [ctx.forSource(path), realPath(path)];
  const read = readText(options.isPathChecked ? path : sourcePath(path, ctx, own));
  // A pack or a link can pass off any file of the project, such as `.env`, as prose, so it is masked as `@read` would mask it.
  const isProse = isSource(read) || /\.(?:md|mdc|markdown)$/i.test(real);
  const text = isProse ? read : own.redact(read);
  const base = options.base ?? ctx.namedWorkspace ?? baseOfSource(path);
  return new Renderer(own, { ...options, base }).source(text, real);
}
