import { expect, test } from "bun:test";
import fc from "fast-check";
import { allDirectives } from "../../src/core/definitions.ts";
import { bindArguments } from "../../src/language/bind.ts";
import { MAX_NESTING, parse } from "../../src/language/parse.ts";
import { walk } from "../../src/language/tree.ts";
import { FEATURES } from "../../src/registry.ts";
import { forAll, textFrom } from "../support/properties.ts";

const directives = allDirectives(FEATURES);
const tree = (body) => parse(`@perseus\n${body}`, (name) => directives.find((d) => d.name === name), "x.md").nodes;
const found = (body) => walk(tree(body)).map((node) => (node.kind === "if" ? "if" : `${node.position} ${node.source}`));

const PROSE = [
  "team@date.example ",
  "@date-fns/tz ",
  "@date/core ",
  "x@dateline ",
  "`@date` ",
  '``a ` @env "X"`` ',
  "@alice ",
  "@docs/x.md ",
  "https://x.example/@date ",
  "\\@date ",
  "\n",
  "\n\n",
  "| ",
  "# ",
  "é ",
  "\n```\n@env X\n@endif\n```\n",
  "\n> ~~~\n> @date\n> ~~~\n",
  'run @query "rm x" now ',
  "\n@project managers agree\n",
  "\n@read the guide first\n",
  "\n  @env X\n",
  "`open\n@date` ",
];

test("prose comes out byte for byte", () => {
  forAll(textFrom(PROSE), (prose) => {
    const body = `${prose.replace(/^(\| |# |\n)*`open/gm, "x `open").replace(/^(\| )+/gm, "x ")}.\n`;
    fc.pre(!/^(?:@date`|# |\| ).*`/m.test(body));
    expect(tree(body)).toEqual([{ kind: "text", text: body }]);
  });
});

test("any text parses, and each directive's span covers its source", () => {
  const fragments = [
    "@if env.set A",
    "@else",
    "@endif",
    "@end",
    "@prompt",
    "@validate",
    "@services",
    "@date",
    '@env "A"',
    "@read a.b",
    '@query "x"',
    " @cache ttl=1",
    "\n",
    "\n",
    "\n",
    " ",
    "|",
    '"',
    "`",
    "```",
    "=",
    "“",
  ];
  forAll(textFrom(fragments, 24), (body) => {
    const lines = `@perseus\n${body}`.split("\n");
    for (const { span, source, kind } of walk(tree(body))) {
      expect(lines[span.line - 1].substr(span.column - 1, span.length)).toStartWith(kind === "if" ? "@if" : source);
    }
  });
});

test("any value survives quoting", () => {
  forAll(fc.string({ unit: "grapheme" }), (value) => {
    const [node] = tree(`@env X fallback="${value.replace(/["\\]/g, "\\$&")}"\n`);
    expect(bindArguments(node).fallback).toBe(value);
  });
});

test.each([
  ['**User:** @env "USER"', ['prose @env "USER"']],
  ['v@read "a" and (@read "p.json" path="version").', ['prose @read "p.json" path="version"']],
  ['@env "USER" is logged in', ['prose @env "USER"']],
  ["On @date format=YYYY, we met", ["prose @date format=YYYY"]],
  ["Set @env USER first", []],
  ['| Python | @query "python3 -V | cut -c1-9" |', ['cell @query "python3 -V | cut -c1-9"']],
  ['A | B\n--|--\nx | @query "ls"', ['cell @query "ls"']],
  ['| see @query "ls" |', []],
  ['either | @query "ls" | or', []],
  ["@if env.set A\n  @read a.txt\n  @endif", ["if", "line @read a.txt"]],
  ["@READ a.txt # the manifest", ["line @READ a.txt"]],
])("finds the directives in %j", (body, expected) => {
  expect(found(`${body}\n`)).toEqual(expected);
});

test("a command keeps its backslashes, and an unquoted one takes the line", () => {
  const args = (line) => bindArguments(tree(`${line}\n`)[0]);
  expect(args(String.raw`@query "grep 'a\.b' \"x\""`).command).toBe(String.raw`grep 'a\.b' \"x\"`);
  expect(args('@query A=1 git log -5 fallback="none" @cache ttl=5')).toMatchObject({
    command: "A=1 git log -5",
    fallback: "none",
  });
  expect(args("@query echo it's #1 @cache ttl=5").command).toBe("echo it's #1");
  expect(() => args('@query "echo "a b" c"')).toThrow("text follows the quoted command");
});

test("nesting has a limit", () => {
  expect(found("@if env.set A\n".repeat(MAX_NESTING))).toHaveLength(MAX_NESTING);
  expect(() => tree("@if env.set A\n".repeat(MAX_NESTING + 1))).toThrow("nest more than");
});
