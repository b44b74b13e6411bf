import { expect, test } from "bun:test";
import fc from "fast-check";
import { findReferences } from "../../../src/context/verify/references.ts";
import { runnerCalls } from "../../../src/context/verify/shell-calls.ts";
import { contradicts } from "../../../src/context/verify/tools.ts";
import { forAll, textFrom } from "../../support/properties.ts";

const PIECES = [
  ...[
    "`",
    "``",
    "```",
    "```sh\n",
    "\n",
    "\n\n",
    " ",
    "- ",
    "# ",
    "> ",
    "|",
    "[",
    "](",
    ")",
    "(",
    "*",
    ".",
    ":",
    ":12",
    "#L3",
    "@",
  ],
  ...[
    "---\n",
    "globs: ",
    "title: ",
    "<!--",
    "-->",
    "src/a.ts",
    "../é/😀.md",
    "lib/",
    "**/*.{a,b}",
    "mdc:",
    "https://x.test/",
  ],
  ...["parseReply", "()", "::", " in ", "npm run b", " && ", "cd x", "Never ", "e.g. ", "'", '"', "\t", "\\"],
];
const markdown = textFrom(PIECES, 30);
const name = fc.stringMatching(/^[a-z][a-z0-9_-]{0,8}$/);
const path = fc
  .tuple(fc.array(name, { minLength: 2, maxLength: 4 }), fc.constantFrom("ts", "py", "md"))
  .map(([parts, extension]) => `${parts.join("/")}.${extension}`);
const named = (text) => findReferences(text).filter(({ kind }) => kind !== "prose");

test("every reference stands exactly at its place, in any text", () => {
  forAll(markdown, (text) => {
    const lines = text.split("\n");
    for (const one of findReferences(text)) {
      expect(one.text).not.toBe("");
      expect(lines[one.line - 1].substr(one.column - 1, one.text.length)).toBe(one.text);
      expect(["plain", "loose", "example", "absent", "past"]).toContain(one.tone);
    }
  });
});

test("a path is found in each form that people write", () => {
  const forms = [
    "Read `%`.",
    "Read %, first.",
    "**`%`**",
    "[it](%)",
    "[it](%#part)",
    "[it]: %",
    "@%",
    "`%:12-30`",
    "| `%` | x |",
    "`cat %`",
    "```sh\n./run % # x\n```",
    "---\nglobs: [a, '%']\n---\n",
  ];
  forAll(path, fc.constantFrom(...forms), (file, form) => {
    expect(named(form.replace("%", file)).filter(({ text }) => text === file)).toHaveLength(1);
  });
});

test("nothing is found in an address, a comment, a generated block, other code or a silenced line", () => {
  const forms = [
    "https://x.test/%",
    "[`%`](https://x.test/a)",
    "<!-- `%` -->",
    "<!--\n`%`\n-->",
    "```ts\nimport '%'\n```",
    "`%` <!-- perseus-ignore -->",
    "<!-- perseus-ignore -->\n`%`",
    "```sh\ncat % # perseus-ignore\n```",
    "<!-- perseus:begin x -->\n`%`\n<!-- perseus:end y -->",
  ];
  forAll(path, fc.constantFrom(...forms), (file, form) => {
    expect(named(`${form.replace("%", file)}\n\nRead \`kept/it.ts\`.`).map(({ text }) => text)).toEqual(["kept/it.ts"]);
  });
});

test("a section that is put in front moves the references and changes none", () => {
  const facts = (text, shift) =>
    named(text).map(({ kind, text, line, column, tone }) => [kind, text, line - shift, column, tone]);
  forAll(markdown, (text) => {
    const section = `# Title\n${text}`;
    expect(facts(`# Examples\n\nNever do this:\n${section}`, 3)).toEqual(facts(section, 0));
  });
});

test.each([
  ["Routes are in `a/b.ts`.", "plain"],
  ["Do not guess. Routes are in `a/b.ts`.", "plain"],
  ["Create a file such as\n`a/b.ts`.", "absent"],
  ["Never import `a/b.ts`.", "absent"],
  ["Tests lie beside the code, e.g. `a/b.ts`.", "example"],
  ["Read `a/b.ts` if it exists.", "loose"],
  ["The build generates these:\n\n- `a/b.ts`", "loose"],
  ["It was formerly `a/b.ts`.", "past"],
  ["`a/b.ts` was removed in May.", "past"],
])("the tone of %j is %s", (text, tone) => {
  expect(named(text).map((one) => one.tone)).toEqual([tone]);
});

test.each([
  ["CI=1 npm run lint -- --fix && make -j4 all V=1 docs", ["lint", "all", "docs"]],
  ["pnpm --filter web test:e2e --grep login", ["test:e2e"]],
  ["yarn workspace web build", ["build"]],
  ["just deploy staging", ["deploy"]],
  ["pnpm add zod; bun test; npm run <script>; npm i -g tsx; echo 'make it'", []],
])("%s runs %j", (line, names) => {
  expect(runnerCalls(line).flatMap((call) => call.names.map(({ text }) => text))).toEqual(names);
});

test("each word of a call stands at its place", () => {
  forAll(
    textFrom(
      ["npm", "pnpm", "make", "run", "a:b", "-C", "x", "--", "&&", "|", "'q r'", "cd", "A=1", ">", "("],
      10,
      " ",
    ),
    (line) => {
      for (const { program, names } of runnerCalls(line))
        for (const { text, at } of [program, ...names]) expect(line.substr(at, text.length)).toBe(text);
    },
  );
});

test.each([
  ["18", false, ">=20", true],
  ["18", true, "^20.11 || >=22", true],
  ["22", false, ">=20", false],
  ["20", true, ">=20.11", false],
  ["3.9", false, ">=3.10,<4", true],
  ["3.12", false, ">=3.10,<3.14", false],
  ["3.11", false, "3.12.1", true],
  ["20.1", false, "v20.11.0", false],
  ["18", true, "22", false],
  ["18", false, "lts/iron", false],
])("version %s (or later: %p) against %s is wrong: %p", (stated, isFloor, required, isWrong) => {
  expect(contradicts(stated, isFloor, required)).toBe(isWrong);
});
