// The form of a command in CI that a person would type.
import type { Role } from "../roles.ts";

/** Flags for logs, reports and the state of a build machine. */
const FOR_MACHINES =
  /^(?:-[vqBV]+|-ntp|-Werror|--(?:verbose|quiet|batch-mode|no-transfer-progress|show-version|no-(?:daemon|default-groups|progress|interaction|sync|build|restore|ansi|cache|audit|fund|plugins|scripts)|nologo|stacktrace|scan|info|ansi|ci|frozen(?:-lockfile)?|immutable|locked(?:-mode)?|prefer-(?:offline|dist)|show-diff-on-failure|coverage|cov|cover|enable-code-coverage)|-cover)$/;
const FOR_MACHINES_WITH_VALUE =
  /^--?(?:cov[\w.-]+|cov(?==)|junit[\w-]*|log[\w-]+|reporters?|(?:output|error|message|out)-format|format|colou?rs?|console|verbosity|collect|results-directory|durations|python|refresh-package)(?:=|$)/;
const TAKES_NO_VALUE = /^(?:--|-race|--(?:workspace|all\S*|no-\S+|release|dev|lib|tests|strict|parallel))$/;
/** What turns a formatter into a check, and what stands in its place to make it write. */
const ONLY_CHECKS =
  /^(?:--(?:check|check-formatted|diff|dry-run|verify-no-changes|test|set-exit-if-changed|list-different|lint|output=none)|-[lcd])$/;
const WRITING: [RegExp, string][] = [
  [/\b(prettier|biome format)(?!.*--write)/, "$1 --write"],
  [/\b(gofmt|gofumpt)(?!.* -w)/, "$1 -w"],
  [/\bspotlessCheck/, "spotlessApply"],
  [/\bspotless:check/, "spotless:apply"],
  [/\bdprint check/, "dprint fmt"],
  [/\bcsharpier check/, "csharpier format"],
  [/\bphp-cs-fixer check/, "php-cs-fixer fix"],
];

/** Without what serves only CI. A computed argument goes with its flag, and a computed file leaves its folder. */
export function asTyped(words: readonly string[], role: Role): string {
  const kept: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = "", next = "-"] = words.slice(at, at + 2);
    const takesNext =
      word.startsWith("-") && !TAKES_NO_VALUE.test(word) && !word.includes("=") && !next.startsWith("-");
    if (FOR_MACHINES.test(word) || (role === "Format" && ONLY_CHECKS.test(word))) continue;
    const namesOutput = (word === "-o" && words[0] === "go") || (word === "-f" && next === "github");
    if (FOR_MACHINES_WITH_VALUE.test(word) || namesOutput || (takesNext && /^["']?\$/.test(next)))
      at += Number(takesNext);
    else if (!word.includes("$")) kept.push(word);
    else if (role === "Test") kept.push(...(/^\w[\w/.-]*(?=\/[^/]*\$)/.exec(word) ?? []));
  }
  const line = kept
    .join(" ")
    .replace(/ --$/, "")
    .replace(/\bcoverage run (?:-\S+ )*-m (?=pytest)/, "");
  return role === "Format" ? WRITING.reduce((text, [check, write]) => text.replace(check, write), line) : line;
}
