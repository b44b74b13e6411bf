// Whether a text names the package manager and the tool versions that the project uses.
import { join } from "node:path";
import type { Facts } from "../../services/project/facts.ts";
import { readProject } from "../../services/project/store.ts";
import { catchFailure } from "../../system/failure.ts";
import { codeSpan } from "../../text/markdown.ts";
import type { Checkout } from "./checkout.ts";
import type { Problem, Subject } from "./finding.ts";
import { nearbyFolders } from "./readings.ts";
import type { Reference } from "./references.ts";
import { callsIn, folderOfCall } from "./scripts.ts";
import { NODE_MANAGERS } from "./shell-calls.ts";
import { upFrom } from "./tree-paths.ts";

const STATED_VERSION =
  /\b(node(?:\.?js)?|python|go(?:lang)?|rust|ruby|php|java|zig|elixir|bun|deno|pnpm|yarn)\b(?!:\d)[*_`:]*(?: version)?[*_`: ]+(>= ?|≥ ?)?v?(\d+(?:\.\d+){0,2})(?:\.x)?(?![\w.]*\w)(\+|`? (?:or|and) (?:later|newer|higher|above|up))?/dgi;
/** A sentence about some other version than the project's own. */
const OTHER_VERSION =
  /\b(?:available|since|until|before|prior|older|below|introduced|added|removed|dropped|deprecated|bugs?|fails?|breaks?|lacks?|compatib\w+|supports?|only|feature|syntax|style|if|not|never|no|e\.g|example|was|from)\b|\d\s*(?:[-–,/]|to|and|or)\s*v?\d/i;
const STATED_MANAGER =
  /\b(?:package manager[*_]*(?::| is)[*_ ]*|(?:we|project|repo|repository|monorepo) uses? [*_]*|^[-* ]*(?:always )?use [*_]*(?=`?\w+`?[*_]* (?:for|as|to install)\b))`?(npm|pnpm|yarn|bun)\b(?! [a-z]+`|\.\w| (?:scripts?|packages?|registry))/di;

/** What the manifests of each folder say, read once. */
export class Toolchains {
  private readonly read = new Map<string, Facts[]>();

  constructor(private readonly checkout: Checkout) {}

  /** Of a folder and those above it, the nearest first. */
  around(folder: string): Facts[] {
    const { root, ctx, stamps } = this.checkout;
    const watch = (_kind: string, path: string): void => stamps.watchText(this.checkout.pathOf(path));
    return upFrom(folder).flatMap((one) =>
      this.read.getOrInsertComputed(
        one,
        () => catchFailure(() => readProject(join(root, one), ctx, watch).facts) ?? [],
      ),
    );
  }

  managerIn(folder: string): string | undefined {
    const names = this.around(folder).map(({ manager }) => manager?.split(" ")[0] ?? "");
    return names.find((name) => NODE_MANAGERS.includes(name));
  }

  /** What is asked of a tool's version, as `>=20` or `3.12`. */
  requirementIn(folder: string, tool: string): string | undefined {
    const stated = this.around(folder).flatMap(({ requires = [], manager = "" }) => [...requires, manager]);
    return stated.find((one) => one.toLowerCase().startsWith(`${tool} `))?.slice(tool.length + 1);
  }
}

/** Compares only the parts that both give, so that 20 is neither before nor after 20.11. */
function compareVersions(a: string, b: string): number {
  const others = b.split(".");
  return (
    a
      .split(".")
      .map((part, index) => Number(part) - Number(others[index] ?? part))
      .find((step) => step !== 0) ?? 0
  );
}

/** A stated version is wrong when it is too old, or is given as the one in use while another is pinned. */
export function contradicts(stated: string, isFloor: boolean, required: string): boolean {
  const versions = required.match(/(?<![<\d.]|<= ?|< |!= ?)\d+(?:\.\d+)*/g) ?? [];
  if (versions.length === 0 || !/^[\s\d.v>=<^~|,x*!]+$/.test(required)) return false;
  if (/^v?[\d.]+$/.test(required)) {
    const [pinned = ""] = versions;
    const series = pinned
      .split(".")
      .slice(0, Number.parseInt(pinned, 10) < 5 ? 2 : 1)
      .join(".");
    // A pin says what to develop with, and older ones may still work.
    return isFloor ? compareVersions(stated, series) > 0 : compareVersions(stated, series) !== 0;
  }
  return versions.every((lowest) => compareVersions(stated, lowest) < 0);
}

function versionProblems(reference: Reference, subject: Subject, toolchains: Toolchains): Problem[] {
  const { text, line } = reference;
  const matches = /\d/.test(text) ? [...text.matchAll(STATED_VERSION)] : [];
  if (matches.length === 0 || OTHER_VERSION.test(text)) return [];
  return matches.flatMap((match): Problem | [] => {
    const [, name = "", atLeast, stated = "", orLater] = match;
    const tool = name.toLowerCase().replace(/\.?js$|lang$/, "");
    if (matches.some((other) => other !== match && other[1] === name) || (tool === "go" && !stated.startsWith("1.")))
      return [];
    const asked = [subject.folder, ...nearbyFolders(reference, subject)].flatMap(
      (folder) => toolchains.requirementIn(folder, tool) ?? [],
    );
    if (asked.length === 0 || !asked.every((one) => contradicts(stated, Boolean(atLeast ?? orLater), one))) return [];
    const written = text.slice(match.index, match.indices?.[3]?.[1]);
    const message = `the project needs ${name} ${asked[0]}, not ${stated}`;
    return {
      line,
      column: match.index + 1,
      reference: written,
      kind: "version",
      message,
      suggestion: `${name} ${asked[0]}`,
    };
  });
}

function managerProblems(subject: Subject, toolchains: Toolchains): Problem[] {
  const calls = callsIn(subject).filter(([{ program }]) => NODE_MANAGERS.includes(program.text));
  const wrong = (name: string, at: number, folder: string, reference: Reference): Problem | [] => {
    const used = toolchains.managerIn(folder);
    if (reference.tone !== "plain" || used === undefined || used === name) return [];
    if (nearbyFolders(reference, subject).some((one) => toolchains.managerIn(one) === name)) return [];
    // A line that offers both leaves the choice to the reader.
    if (subject.references.some(({ line, text }) => line === reference.line && text.split(/\W/).includes(used)))
      return [];
    const message = `the project uses ${codeSpan(used)}, not ${codeSpan(name)}`;
    return {
      line: reference.line,
      column: reference.column + at,
      reference: name,
      kind: "manager",
      message,
      suggestion: used,
    };
  };
  const ofCalls = calls.flatMap(([call, reference]) => {
    const folder = folderOfCall(call, reference, subject);
    // Any manager can run a script, so that is wrong only in a text that does not know the right one.
    const knowsBetter = (): boolean =>
      calls.some(([other]) => other.program.text === toolchains.managerIn(folder ?? ""));
    const counts = call.installs || (call.names.length > 0 && call.program.text !== "bun" && !knowsBetter());
    return folder !== undefined && counts ? wrong(call.program.text, call.program.at, folder, reference) : [];
  });
  const ofProse = subject.references.flatMap((reference) => {
    const match = reference.kind === "prose" ? STATED_MANAGER.exec(reference.text) : null;
    return match
      ? wrong((match[1] as string).toLowerCase(), match.indices?.[1]?.[0] ?? 0, subject.folder, reference)
      : [];
  });
  return [...ofCalls, ...ofProse];
}

export function toolProblems(subject: Subject, toolchains: Toolchains): Problem[] {
  if (subject.role === "guide") return [];
  const lines = subject.references.filter(({ kind }) => kind === "prose");
  return [
    ...managerProblems(subject, toolchains),
    ...lines.flatMap((line) => versionProblems(line, subject, toolchains)),
  ];
}
