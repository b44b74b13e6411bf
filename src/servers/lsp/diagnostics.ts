import { basename, sep } from "node:path";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { verifyBuffer } from "../../context/verify/buffer.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { lint } from "../../language/lint.ts";
import type { Finding } from "../../language/lint-prose.ts";
import { rangeOf, type Source } from "./source.ts";

const MAX_DIAGNOSTICS = 200;

export function diagnostic({ severity, span, message, hint }: Finding): Diagnostic {
  return {
    range: rangeOf(span),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: "perseus",
    message: hint ? `${message}. ${hint}` : message,
  };
}

export async function diagnose({ path, text, document, base, ctx }: Source): Promise<Diagnostic[]> {
  // Editors send every markdown file, and only the context source is sure to need a header.
  const isSource = document.active || path.replaceAll(sep, "/").endsWith(`/${DEFAULT_SOURCE}`);
  const outdated = verifyBuffer(path, text, ctx).map(({ line, column, reference, message }): Finding => {
    return { severity: "warning", span: { line, column, length: reference.length }, message };
  });
  const findings = [...(isSource ? (await lint(text, basename(path), base, ctx)).findings : []), ...outdated];
  const shown = findings.slice(0, MAX_DIAGNOSTICS);
  const next = findings[MAX_DIAGNOSTICS];
  if (next)
    shown.push({ severity: "warning", span: next.span, message: `… and ${findings.length - shown.length} more` });
  return shown.map((finding) => diagnostic({ ...finding, message: ctx.redact(finding.message) }));
}
