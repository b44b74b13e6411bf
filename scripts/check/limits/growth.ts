import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Job, render, repeated } from "./run.ts";

/** A job whose cost should follow its size. It runs at `count` and at a multiple of that. */
export interface Growth {
  name: string;
  count: number;
  job(count: number, box: Sandbox): Job;
  /** The exit code, if not 0. */
  code?: number;
}

const LENGTH = 100_000;
const PRIVATE_KEY = `-----BEGIN ${"PRIVATE"} KEY-----`;

function longLine(piece: string, job: (text: string) => Job, kind: string): Growth {
  const name = `${kind} ${JSON.stringify(piece)}`.slice(0, 28);
  return { name, count: Math.floor(LENGTH / piece.length), job: (count) => job(`x ${piece.repeat(count)} key\n`) };
}

const read = (text: string): Job => render("@read a.txt\n", { "a.txt": text });
const check = (text: string): Job => ({ ...render(text), args: ["check", "s.md"] });
const note = (text: string): Job => ({ args: ["vault", "add", "-"], stdin: text });
const data = (file: string, text: string): Job => render(`@read ${file} path=z\n`, { [file]: text });
const ownPattern =
  (pattern: string) =>
  (text: string): Job =>
    render("@read a.txt\n", {
      "a.txt": `b${text}`,
      ".perseus/config.yaml": `redaction:\n  patterns:\n  - pattern: ${pattern}\n`,
    });

export const GROWTH: readonly Growth[] = [
  ...["key=", 'a=\\"', "a=", 'key="', "a='", "://a:", "eyJaaaaaaaaa-", "`", PRIVATE_KEY].map((piece) =>
    longLine(piece, read, "masking"),
  ),
  ...["@", "@a ", "` ``", '@env a="', " ", "\n", "x @a\n"].map((piece) => longLine(piece, render, "prose")),
  ...["@date x x x x x x x x x ", "@a "].map((piece) => longLine(piece, check, "check")),
  ...["a", "aB", "[[", "# a\n"].map((piece) => longLine(piece, note, "note")),
  longLine(`${"a".repeat(30)} `, ownPattern("(a+)+b"), "own pattern"),
  ...["a.*b", "(?<!a)a(?!b)"].map((pattern) =>
    longLine(`${"a".repeat(19)} `, ownPattern(pattern), `pattern ${pattern}`),
  ),
  {
    name: "an @else branch",
    count: 50_000,
    job: (n) => render(`@if env.set HOME\n@else\n${"x @date\n".repeat(n)}@endif\n`),
  },
  { name: "YAML keys", count: 5000, job: (n) => data("a.yaml", `${repeated(n, (i) => `k${i}: {a: 1}\n`)}z: 1\n`) },
  {
    name: "YAML aliases",
    count: 4000,
    job: (n) => data("a.yaml", `${repeated(n, (i) => `k${i}: &a${i} v\nj${i}: *a${i}\n`)}z: 1\n`),
  },
  {
    name: "YAML with tabs",
    count: 4000,
    job: (n) => data("a.yaml", `${repeated(n, (i) => `k${i}:\n\ta: 1\n`)}z: 1\n`),
  },
  { name: "TOML keys", count: 20_000, job: (n) => data("a.toml", `${repeated(n, (i) => `k${i} = 1\n`)}z = 1\n`) },
  {
    name: "JSON with comments",
    count: 20_000,
    job: (n) => data("a.json", `{${repeated(n, (i) => `"k${i}": 1, // c\n`)}"z": 1}`),
  },
  {
    name: "make targets",
    count: 10_000,
    job: (n) => render("@project\n", { Makefile: repeated(n, (i) => `test${i}:\n`) }),
  },
  {
    name: "sections in a hook",
    count: 10_000,
    job: (n) => ({
      args: ["hook", "session-start"],
      stdin: "{}",
      files: { ".perseus/context.md": `@perseus\n${repeated(n, (i) => `# ${i}\nx\n`)}` },
    }),
  },
];
