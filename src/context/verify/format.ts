import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { VERSION } from "../../core/version.ts";
import { type Finding, KINDS } from "./finding.ts";

/** A note names a path in its title, its citations and its text, which is one finding to a reader. */
export function withoutRepeats(findings: readonly Finding[], notes: ReadonlySet<string>): Finding[] {
  const keyOf = ({ file, message, line, column }: Finding): string =>
    [file, message, notes.has(file) || [line, column]].join();
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

/** One workflow command, which GitHub Actions shows on the line. */
export function githubLine({ file, line, column, reference, kind, message }: Finding): string {
  const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const place = `file=${data(file).replace(/[:,]/g, encodeURIComponent)},line=${line},col=${column},endColumn=${column + reference.length}`;
  return `::error ${place},title=perseus verify (${kind})::${data(message)}`;
}

/** A SARIF 2.1.0 log. */
export function sarifLog(findings: readonly Finding[]): object {
  const rules = Object.entries(KINDS).map(([id, text]) => ({ id, shortDescription: { text } }));
  const results = findings.map(({ file, line, column, reference, kind, message }) => {
    const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split("/").map(encodeURIComponent).join("/");
    const region = { startLine: line, startColumn: column, endColumn: column + reference.length };
    return {
      ruleId: kind,
      level: "error",
      message: { text: message },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    };
  });
  const tool = { driver: { name: "perseus verify", version: VERSION, rules } };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool, columnKind: "utf16CodeUnits", results }],
  };
}
