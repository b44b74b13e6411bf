import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import { allDirectives, type Resource } from "../core/definitions.ts";
import { confinedPath, environmentRefusal, gateRefusal, shellRefusal } from "../core/gates.ts";
import type { AnyArgs } from "../core/params.ts";
import { catchFailure, type Failure } from "../system/failure.ts";
import { exists } from "../system/files.ts";
import { findTokens } from "../text/redaction.ts";
import { lineEnd } from "../text/splice.ts";
import { bindArguments, bindCache, unknownOptionFailure, unknownOptions } from "./bind.ts";
import { parseCondition } from "./conditions.ts";
import { ignoreDependency } from "./invoke.ts";
import { type Finding, lintProse } from "./lint-prose.ts";
import { directiveLookup } from "./lookup.ts";
import { parse } from "./parse.ts";
import { strayTokens } from "./parse-call.ts";
import { loadSchema } from "./schemas.ts";
import type { CallNode, IfNode, Node, Span, Token } from "./tree.ts";

export interface Lint {
  /** In source order. */
  findings: Finding[];
  /** The existing files that it would render as sources of their own. */
  nested: string[];
}

function spanOfToken({ span }: CallNode, token: Token | undefined): Span {
  return token ? { line: span.line, column: token.start + 1, length: token.end - token.start } : span;
}

class Linter {
  readonly findings: Finding[] = [];
  readonly nested: string[] = [];
  readonly pending: Promise<void>[] = [];

  constructor(
    private readonly ctx: Context,
    private readonly base: string,
  ) {}

  /** Inside an `@if`, a missing file or a shut gate may be just what the condition is there for. */
  nodes(nodes: readonly Node[], conditional: boolean): void {
    for (const node of nodes) {
      if (node.kind === "if") {
        this.condition(node);
        this.nodes([...node.consequent, ...node.alternative], true);
      } else if (node.kind === "call") {
        this.call(node, conditional);
        this.nodes(node.children ?? [], conditional);
      }
    }
  }

  private report(severity: Finding["severity"], span: Span, { message, details }: Failure, lead: string = ""): void {
    this.findings.push({ severity, span, message: lead + message, hint: details.hint });
  }

  private attempt<T>(span: Span, check: () => T): T | undefined {
    return catchFailure(check, (failure) => void this.report("error", span, failure));
  }

  private condition(node: IfNode): void {
    if (node.problem) this.findings.push({ ...node.problem, severity: "error" });
    const condition = this.attempt(node.span, () => parseCondition(node.condition));
    const refusal = condition?.kind === "query" ? shellRefusal(CORE.allowQueryShell, this.ctx) : undefined;
    if (refusal) this.report("warning", node.span, refusal, "always false: ");
  }

  private call(node: CallNode, conditional: boolean): void {
    const unknown = unknownOptions(node);
    for (const token of unknown) {
      this.report("error", spanOfToken(node, token), unknownOptionFailure(node.directive, token.key ?? ""));
    }
    const args = this.attempt(node.span, () =>
      bindArguments({ ...node, tokens: node.tokens.filter((token) => !unknown.includes(token)) }),
    );
    if (!args) return;
    for (const token of strayTokens(node).slice(0, 1)) {
      const hint = "Put quotes around a value that has spaces.";
      this.findings.push({ severity: "error", span: spanOfToken(node, token), message: "this word is ignored", hint });
    }
    const cache = this.attempt(spanOfToken(node, node.cacheTokens?.at(-1)), () => bindCache(node, args));
    if (cache?.mode === "mock") return;
    this.gates(node, args, conditional);
    for (const resource of node.directive.resources?.(args) ?? [])
      this.path(node, resource, conditional || args.fallback !== undefined);
    this.pending.push(this.ownChecks(node, args, conditional));
  }

  private async ownChecks({ directive, span, body }: CallNode, args: AnyArgs, conditional: boolean): Promise<void> {
    const check = await directive.lint?.();
    const problems = this.attempt(span, () => check?.(args, this.ctx, { body, base: this.base }));
    for (const problem of problems ?? []) this.report(conditional ? "warning" : "error", span, problem);
  }

  private gates({ directive, span }: CallNode, args: AnyArgs, conditional: boolean): void {
    if (!directive.gate) return;
    const shut = gateRefusal(directive.gate, this.ctx);
    const refusal = shut ?? (directive.effects.includes("shell") ? environmentRefusal(this.ctx) : undefined);
    const severity = conditional || (!shut && args.fallback !== undefined) ? "warning" : "error";
    if (refusal) this.report(severity, span, refusal, `\`@${directive.name}\` will not run: `);
  }

  private path(node: CallNode, { kind, value }: Resource, mayBeMissing: boolean): void {
    if (kind !== "file" && kind !== "directory" && kind !== "schema") return;
    const named = node.tokens.find((token) => token.value === value);
    const span = spanOfToken(node, named);
    if (kind === "schema") {
      this.attempt(span, () => loadSchema(value, this.ctx, { base: this.base, dependOn: ignoreDependency }));
      return;
    }
    const path = this.attempt(span, () => confinedPath(value, this.base, this.ctx));
    if (path === undefined) return;
    if (exists(path) && node.directive.nests) this.nested.push(path);
    if (exists(path) || mayBeMissing) return;
    const hint = "Correct the path, or wrap the line in `@if file.exists`.";
    this.findings.push({ severity: "error", span, message: `${value} was not found`, hint });
  }
}

/** Prose is never rewritten, so a secret pasted into it would be passed on. */
function pastedSecrets(text: string): Finding[] {
  // The whole text is searched at once, since a private key runs over many lines.
  const starts = findTokens(text)
    .map(({ start }) => start)
    .sort((a, b) => a - b);
  const findings: Finding[] = [];
  let line = 1;
  let [from, to] = [0, lineEnd(text, 0)];
  for (const start of starts) {
    for (; to <= start; line++) [from, to] = [to, lineEnd(text, to)];
    if (findings.at(-1)?.span.line === line) continue;
    findings.push({
      severity: "warning",
      span: { line, column: start - from + 1, length: "[REDACTED]".length },
      message: "this looks like a secret, and the source's own text is never masked",
      hint: "Remove it.",
    });
  }
  return findings;
}

/** Checks a source without running anything: it looks only at the config and at whether named files exist. */
export async function lint(text: string, file: string, base: string, ctx: Context): Promise<Lint> {
  const lookup = directiveLookup(ctx);
  const document = parse(text, lookup, file);
  if (!document.active) {
    const span = { line: 1, column: 1, length: Math.max(1, text.indexOf("\n")) };
    const hint = "Add `@perseus` as the first line.";
    return {
      findings: [{ severity: "error", span, message: "there is no `@perseus` header, so nothing resolves", hint }],
      nested: [],
    };
  }
  const linter = new Linter(ctx, base);
  linter.nodes(document.nodes, false);
  await Promise.all(linter.pending);
  const findings = [
    ...linter.findings,
    ...lintProse(document, lookup, allDirectives(ctx.features)),
    ...pastedSecrets(text),
  ];
  return {
    findings: findings.sort((a, b) => a.span.line - b.span.line || a.span.column - b.span.column),
    nested: linter.nested,
  };
}
