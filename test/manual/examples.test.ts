import { describe, expect, test } from "bun:test";
import { COMMON_FLAGS, parseArguments } from "../../src/cli/arguments.ts";
import { route } from "../../src/cli/route.ts";
import { paramName } from "../../src/core/params.ts";
import { FEATURES } from "../../src/registry.ts";
import { useSandboxes } from "../support/sandbox.ts";
import { PAGES, perseusCalls, shellLines } from "./pages.ts";

const sandbox = useSandboxes();
const PLACEHOLDER = /^(?:[A-Z][A-Z_]*|\[.*|<.*)$|…|\|/;
/** Text in stored files that only looks like a command. */
const STORED_VALUES = ["perseus archive 1"];
/** Findings about the reader's project and config, which an example cannot bring with it. */
const ABOUT_THE_PROJECT = /not found|will not run|disabled by|always false|\.allowlist/;

/** A line in a block must bind. A mention in prose may stop short or hold placeholders, so only its names count. */
function problemWith(words, isMention) {
  const isGeneral = words.length === 0 || /^(?:help|--help|--version|-V)$/.test(words[0]) || PLACEHOLDER.test(words[0]);
  if (isGeneral) return undefined;
  try {
    const { command, rest } = route(FEATURES, words);
    if (!command)
      return rest.length === 0 || /^-/.test(rest[0]) || PLACEHOLDER.test(rest[0]) ? undefined : "no command";
    if (!isMention && !rest.some((word) => /^[[<]/.test(word))) parseArguments(command, rest);
    const flags = rest.flatMap((word) => /^\[?--([\w-]+)/.exec(word)?.[1] ?? []);
    const unknown = flags.find((flag) => !paramName({ ...COMMON_FLAGS, ...command.params }, flag));
    return unknown && `unknown flag --${unknown}`;
  } catch (error) {
    return error.message;
  }
}

function problemsIn(lines, isMention) {
  return lines.flatMap(perseusCalls).flatMap((words) => {
    const problem = problemWith(words, isMention);
    return problem ? [`perseus ${words.join(" ")}: ${problem}`] : [];
  });
}

async function sourceProblems(text) {
  const box = sandbox({ "example.md": text.startsWith("@perseus\n") ? text : `@perseus\n${text}` });
  const { problems } = JSON.parse((await box.perseus(["check", "example.md", "--json"])).stdout);
  return problems
    .filter(({ message }) => !ABOUT_THE_PROJECT.test(message))
    .map(({ message }) => `${message}, in:\n${text}`);
}

describe.each(PAGES.map((page) => [page.name, page]))("%s", (_, page) => {
  test("its command lines route and bind", () => {
    const mentions = [...page.prose.matchAll(/`(perseus [^`\n]+)`/g)]
      .map(([, line]) => line)
      .filter((line) => !STORED_VALUES.includes(line));
    expect([...problemsIn(page.blocks.flatMap(shellLines), false), ...problemsIn(mentions, true)]).toEqual([]);
  });

  test("its sources have no unknown directive or option", async () => {
    const sources = page.blocks.filter(
      ({ language, text }) => /^(?:markdown|md|text|)$/.test(language) && /^@\w/m.test(text),
    );
    expect((await Promise.all(sources.map(({ text }) => sourceProblems(text)))).flat()).toEqual([]);
  });
});

test("these checks notice a wrong example", async () => {
  const wrong = ["perseus rendr", "x | perseus render --budget lots", "perseus keryx shw 1", "perseus checkpoint"];
  expect(problemsIn(wrong, false)).toHaveLength(wrong.length);
  expect(await sourceProblems('@raed "a.md"\n@git comits=2\n')).toHaveLength(2);
});

test("the reference names every check of `doctor`", async () => {
  const { checks } = JSON.parse((await sandbox().perseus(["doctor", "--json"])).stdout);
  const named = /The ids are (.*)/.exec(route(FEATURES, ["doctor"]).command.details)[1].match(/(?<=`)\w+(?=`)/g);
  expect(named.sort()).toEqual(checks.map(({ id }) => id).sort());
});
