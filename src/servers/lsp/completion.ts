import { type CompletionItem, CompletionItemKind, type CompletionList, type Position } from "vscode-languageserver";
import { allDirectives, type Directive } from "../../core/definitions.ts";
import { confinedPath } from "../../core/gates.ts";
import { type AnyArgs, paramName, positionalNames } from "../../core/params.ts";
import { CONDITION_FORMS } from "../../language/conditions.ts";
import { directiveLookup } from "../../language/lookup.ts";
import { readName, readTokens } from "../../language/tokens.ts";
import type { Token } from "../../language/tree.ts";
import { listFolder } from "../../system/files.ts";
import { documentation } from "./hover.ts";
import type { Source } from "./source.ts";

const MAX_PATHS = 200;
const KEYWORDS = ["if", "else", "endif", "end"];
const CACHE_WORDS = ["ttl=", "session", "persist", "fingerprint", "nofingerprint", "mock="];

/** What may stand at the cursor, in place of the `typed` text before it. */
interface Offer {
  typed: string;
  items: CompletionItem[];
}

function words(labels: readonly string[], kind: CompletionItemKind = CompletionItemKind.Value): CompletionItem[] {
  return labels.map((label) => ({ label, kind }));
}

function names({ ctx }: Source, isInline: boolean): CompletionItem[] {
  const directives = allDirectives(ctx.features)
    .filter((directive) => !isInline || directive.inline)
    .map((directive) => ({
      label: `@${directive.name}`,
      kind: CompletionItemKind.Function,
      detail: directive.summary,
      documentation: { kind: "markdown" as const, value: documentation(directive) },
    }));
  const keywords = isInline ? [] : KEYWORDS.map((word) => `@${word}`);
  return [...directives, ...words(keywords, CompletionItemKind.Keyword)];
}

function paths(written: string, { base, ctx }: Source): Offer {
  const typed = written.slice(written.lastIndexOf("/") + 1);
  try {
    const items = listFolder(confinedPath(written.slice(0, written.length - typed.length) || ".", base, ctx))
      .filter(({ name }) => name.toLowerCase().startsWith(typed.toLowerCase()) && name !== ".git")
      .slice(0, MAX_PATHS)
      .map((entry) =>
        entry.isDirectory()
          ? { label: `${entry.name}/`, kind: CompletionItemKind.Folder }
          : { label: entry.name, kind: CompletionItemKind.File },
      );
    return { typed, items };
  } catch {
    // A folder that is missing or out of bounds is for the diagnostics to report.
    return { typed, items: [] };
  }
}

/** Asks the declaration whether a value of this parameter names a file or a folder. */
function takesPath(directive: Directive, name: string): boolean {
  if (directive.params[name]?.type !== "string" || directive.effects.includes("shell")) return false;
  const args: AnyArgs = { [name]: "sample" };
  const resources = directive.resources?.(args) ?? [];
  return resources.some(({ kind, value }) => value === "sample" && (kind === "file" || kind === "directory"));
}

function values(directive: Directive, name: string, typed: string, source: Source): Offer {
  const param = directive.params[name];
  if (takesPath(directive, name)) return paths(typed, source);
  return { typed, items: words(param?.choices ?? (param?.type === "boolean" ? ["true", "false"] : [])) };
}

function argumentsOf(directive: Directive, done: Token[], current: Token | undefined, source: Source): Offer {
  const { params } = directive;
  const typed = current?.value ?? "";
  if (done.some(({ value, quoted }) => value === "@cache" && !quoted)) {
    return { typed, items: current?.key === undefined ? words(CACHE_WORDS) : [] };
  }
  if (current?.key !== undefined) return values(directive, paramName(params, current.key) ?? "", typed, source);
  const next = positionalNames(params)[done.filter(({ key }) => key === undefined).length];
  const offer = next === undefined ? { typed, items: [] } : values(directive, next, typed, source);
  if (current?.quoted || offer.typed !== typed) return offer;
  const used = done.map(({ key }) => paramName(params, key ?? ""));
  const options = Object.entries(params)
    .filter(([name, param]) => !param.positional && !used.includes(name))
    .map(([name, param]) => ({ label: `${name}=`, kind: CompletionItemKind.Property, detail: param.summary }));
  return { typed, items: [...offer.items, ...options, ...words(["@cache"], CompletionItemKind.Keyword)] };
}

function offerAfter(before: string, source: Source): Offer | undefined {
  const lookup = directiveLookup(source.ctx);
  const starts = Array.from(before.matchAll(/(?<![\w.@/\\])@/g), (match) => match.index);
  const start = starts.findLast((at) => readName(before, at) === "if" || lookup(readName(before, at)));
  const word = /(?<![\w.@/\\])@[\w-]*$/.exec(before);
  const isInline = word !== null && before.slice(0, word.index).trim() !== "";
  if (word && (start === undefined || start === word.index)) return { typed: word[0], items: names(source, isInline) };
  if (start === undefined) return undefined;

  const name = readName(before, start);
  const done = readTokens(before, start + 1 + name.length);
  const current = done.at(-1)?.end === before.length ? done.pop() : undefined;
  if (current?.quoted && !current.unclosed) return undefined;
  const directive = lookup(name);
  if (directive) return argumentsOf(directive, done, current, source);
  const typed = current?.value ?? "";
  if (done.length === 0) return { typed, items: words([...CONDITION_FORMS, "query("], CompletionItemKind.Keyword) };
  return done.length === 1 && done[0]?.value.startsWith("file.") ? paths(typed, source) : undefined;
}

export function complete(source: Source, position: Position): CompletionList {
  const before = (source.text.split("\n")[position.line] ?? "").slice(0, position.character);
  const header =
    position.line === 0 && /^@\w*$/.test(before) ? { typed: before, items: words(["@perseus"]) } : undefined;
  const { typed = "", items = [] } = (source.document.active ? offerAfter(before, source) : header) ?? {};
  // Editors disagree on whether `@`, `-` and `.` belong to a word, so each item says what it replaces.
  const range = {
    start: { line: position.line, character: before.length - typed.length },
    end: { line: position.line, character: before.length },
  };
  return {
    isIncomplete: items.length >= MAX_PATHS,
    items: items.map((item) => ({ ...item, textEdit: { range, newText: item.label } })),
  };
}
