import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/sandbox.ts";

/** Fenced blocks as `{ language, text }`, and the prose around them. */
function split(text) {
  const blocks = [];
  const prose = text.replace(/^( *)(`{3,})(\w*).*\n([\s\S]*?)^ *\2$/gm, (_, indent, _fence, language, body) => {
    blocks.push({ language, text: body.replaceAll(new RegExp(`^${indent}`, "gm"), "") });
    return "";
  });
  return { blocks, prose };
}

const specPages = readdirSync(join(ROOT, "spec")).filter((name) => name.endsWith(".md"));

export function readPage(name) {
  return { name, ...split(readFileSync(join(ROOT, name), "utf8")) };
}

export const PAGES = ["README.md", ...specPages.sort().map((name) => `spec/${name}`)].map(readPage);

/** The arguments of each `perseus` call in a shell line, split and unquoted as a shell would. */
export function perseusCalls(line) {
  const commands = [[]];
  for (const word of line.match(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"';])+|;/g) ?? []) {
    if (word.startsWith("#")) break;
    if (/^(?:\||\|\||&&?|;|\d?>.*|<|<<.*)$/.test(word)) commands.push([]);
    else commands.at(-1).push(word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g, "$1$2"));
  }
  return commands.flatMap((words) => {
    const start = words.findIndex((word) => word !== "$" && !/^[A-Z_]+=/.test(word));
    return words[start] === "perseus" ? [words.slice(start + 1)] : [];
  });
}

/** A `console` block also holds output, which may start with our name. */
export function shellLines({ language, text }) {
  const lines = text.replaceAll("\\\n", " ").split("\n");
  if (language === "console") return lines.filter((line) => line.startsWith("$ "));
  return ["sh", "bash", "shell", "powershell", ""].includes(language) ? lines : [];
}
