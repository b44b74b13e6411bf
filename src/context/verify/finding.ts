import type { Checkout } from "./checkout.ts";
import type { PathHistory } from "./path-history.ts";
import type { Reference } from "./references.ts";

export const KINDS = {
  path: "A file or folder that is not there",
  glob: "A pattern that matches no file",
  link: "A link that leads nowhere",
  import: "An import of a file that is not there",
  script: "A package script that is not defined",
  target: "A Make, just or Task target that is not defined",
  symbol: "A name that the code no longer has",
  version: "A tool version that the project does not use",
  manager: "A package manager that the project does not use",
} as const;

export interface Problem {
  line: number;
  column: number;
  /** As it is written there. */
  reference: string;
  kind: keyof typeof KINDS;
  message: string;
  /** What to write in its place. */
  suggestion?: string;
  /** Git saw the rename, so `--fix` applies it. */
  sure?: true;
}

export interface Finding extends Problem {
  /** From the workspace. A private note lies outside it, and has its absolute path. */
  file: string;
}

/** A text that an assistant is given. */
export interface Document {
  /** Absolute. */
  path: string;
  text: string;
  /** A `guide`, such as a skill or a command, is often written for any project. */
  role: "instructions" | "guide" | "source" | "note";
}

/** One document, and what it is checked against. */
export interface Subject {
  checkout: Checkout;
  history: PathHistory;
  role: Document["role"];
  /** In the work tree, if it lies there. */
  file: string | undefined;
  /** Where its relative paths start. */
  folder: string;
  references: readonly Reference[];
}
