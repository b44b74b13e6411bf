// A script that is a file of its own.
import { posix } from "node:path";
import type { ProjectCommand } from "./facts.ts";

/** Empty for a script in another language, whose commands cannot be followed. */
export function shellOf(script: string): string {
  return /^#!.*\b(?:python|ruby|node|deno|bun|php|perl|pwsh)/.test(script) ? "" : script;
}

/** Undefined for a compiled program, and for a Python module that cannot be started by its name. */
export function scriptCommand(path: string, text: string): ProjectCommand | undefined {
  const isBare = !text.startsWith("#!");
  if (text.includes("\0") || (isBare && path.endsWith(".py"))) return undefined;
  const command = isBare && path.endsWith("sh") ? `bash ${path}` : path.includes("/") ? path : `./${path}`;
  return { name: posix.parse(path).name, command, source: "script", runner: "script", body: shellOf(text) };
}
