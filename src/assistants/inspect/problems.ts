import { dirname, resolve } from "node:path";
import type { Assistant } from "../../services/assistants/store.ts";
import { fileFacts } from "../../system/files.ts";
import { refusedByHermes } from "../../text/hermes-scan.ts";
import { withoutClosingPunctuation } from "../../text/host-imports.ts";
import { codeSpan, oneLine } from "../../text/markdown.ts";
import type { FailedImport, HostFile, HostFiles } from "../hooks/host-files.ts";

/** Shorter lines, such as headings and fences, are alike by chance. */
const MIN_TELLING_LINE = 20;
const MIN_REPEATED_SHARE = 0.5;

export interface Problem {
  kind: "hidden" | "cut" | "skipped" | "unreadable" | "duplicate" | "import" | "skills" | "hook";
  file?: string;
  line?: number;
  message: string;
  hint: string;
}

type Show = (path: string) => string;

function stateProblem(file: HostFile, { title, context }: Assistant, all: HostFile[], show: Show): Problem | undefined {
  const { state, by = "", path, text } = file;
  const at = { file: show(path) };
  if (state === "unreadable") {
    const hint = "Check its permissions and size, and that no link leads it out of the workspace.";
    return { kind: state, ...at, message: "Perseus cannot read it", hint };
  }
  if (state === "hidden") {
    if (text.trim() === "" || all.some(({ seen }) => seen.includes(text.trim()))) return undefined;
    const hint = context.imports ? "Import it from there, or merge the two." : "Merge the two.";
    return { kind: state, ...at, message: `hidden by ${show(by)}, so ${title} never reads it`, hint };
  }
  if ((state !== "cut" && state !== "skipped") || !context.limit) return undefined;
  const { size, unit, per, overflow } = context.limit;
  const limit = `${size} ${unit}`;
  const cause = per === "project" ? `the chain of project files passes ${limit}` : `it passes ${limit}`;
  const place = overflow === "cut" ? `after line ${file.seen.split("\n").length}` : "in the middle";
  const message = state === "cut" ? `cut off ${place}: ${cause}` : `not loaded: ${cause}`;
  return { kind: state, ...at, message, hint: "Shorten the text, or give its render a `budget`." };
}

type Fault = Pick<Problem, "message" | "hint">;

function importFault({ word, file, reason }: FailedImport, { title, context }: Assistant): Fault | undefined {
  const written = codeSpan(oneLine(`@${word}`, 80));
  if (reason === "too-deep") {
    const message = `${written} is over ${context.imports?.depth} imports deep, and is not loaded`;
    return { message, hint: "Import it from higher up." };
  }
  if (reason === "needs-approval") {
    const message = `${written} is outside the working folder, so ${title} loads it only once you approve`;
    return { message, hint: "Put the rules in this file, or let the Perseus hook bring them." };
  }
  const bare = withoutClosingPunctuation(word);
  if (bare !== word && fileFacts(resolve(dirname(file), bare))?.isFile()) {
    const mark = word.charAt(bare.length);
    const message = `the ${mark === "," ? "comma" : codeSpan(mark)} in ${written} stops the import`;
    return { message, hint: "Put a space after the file's name." };
  }
  const hint = "Correct the path, or put the word in backticks.";
  if (context.imports?.missing === "overwrite") {
    return { message: `${written} names no file, so ${title} overwrites it with an error`, hint };
  }
  // Only what looks like a path is reported: an `@` before a person's or a package's name does no harm.
  return /\.\w+$|^[.~]/.test(bare) ? { message: `broken import: ${written} names no file`, hint } : undefined;
}

/** Files of which at least half has already arrived through one earlier file. */
function duplicates(files: readonly HostFile[], show: Show): Problem[] {
  const firstIn = new Map<string, HostFile>();
  return files.flatMap((file): Problem[] => {
    const lines = new Set(file.seen.split("\n").map((line) => line.trim()));
    const telling = [...lines].filter((line) => line.length >= MIN_TELLING_LINE && !line.startsWith("<!--"));
    const pieces = [...telling, ...(telling.length === 0 && file.seen.trim() ? [file.seen.trim()] : [])];
    const repeated = Map.groupBy(pieces, (piece) => firstIn.get(piece));
    for (const piece of repeated.get(undefined) ?? []) firstIn.set(piece, file);
    for (const [earlier, same] of repeated) {
      const share = same.length / pieces.length;
      if (!earlier || share < MIN_REPEATED_SHARE) continue;
      const message = `loaded twice: ${Math.round(share * 100)}% of it also arrives through ${show(earlier.path)}`;
      return [{ kind: "duplicate", file: show(file.path), message, hint: "Keep the text in one place." }];
    }
    return [];
  });
}

function refusal({ path, text, seen }: HostFile, { title }: Assistant, show: Show): Problem[] {
  const words = seen === "" ? undefined : refusedByHermes(text, "context");
  if (words === undefined) return [];
  const line = text.normalize("NFKC").split(words, 1)[0]?.split("\n").length;
  const cause = words.length === 1 ? "an invisible character" : codeSpan(oneLine(words, 60));
  const message = `${title} takes ${cause} for an attack, and drops the whole file`;
  return [{ kind: "skipped", file: show(path), line, message, hint: "Reword it." }];
}

export function fileProblems({ files, failedImports }: HostFiles, assistant: Assistant, show: Show): Problem[] {
  return [
    ...files.flatMap((file) => stateProblem(file, assistant, files, show) ?? []),
    ...(assistant.context.scansForThreats ? files.flatMap((file) => refusal(file, assistant, show)) : []),
    ...duplicates(files, show),
    ...failedImports.flatMap((failed): Problem[] => {
      const fault = importFault(failed, assistant);
      return fault ? [{ kind: "import", file: show(failed.file), line: failed.line, ...fault }] : [];
    }),
  ];
}
