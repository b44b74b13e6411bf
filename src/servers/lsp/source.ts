import { basename, join } from "node:path";
import type { Range } from "vscode-languageserver";
import type { Context } from "../../core/context.ts";
import { baseOfSource } from "../../core/workspace.ts";
import { directiveLookup } from "../../language/lookup.ts";
import { parse } from "../../language/parse.ts";
import type { Document, Span } from "../../language/tree.ts";
import { pathOfUri } from "../file-uri.ts";

/** An editor's buffer, which may differ from its file. */
export interface Source {
  path: string;
  text: string;
  document: Document;
  /** Where its relative paths start. */
  base: string;
  ctx: Context;
}

export function readSource(uri: string, buffer: string, outer: Context): Source {
  const path = pathOfUri(uri) ?? join(outer.workspace, "untitled.md");
  const ctx = outer.forSource(path);
  const text = buffer.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const base = outer.namedWorkspace ?? baseOfSource(path);
  return { path, text, document: parse(text, directiveLookup(ctx), basename(path)), base, ctx };
}

export function rangeOf({ line, column, length }: Span): Range {
  const start = { line: line - 1, character: column - 1 };
  return { start, end: { ...start, character: start.character + length } };
}
