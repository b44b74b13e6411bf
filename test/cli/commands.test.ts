import { expect, test } from "bun:test";
import { parseArguments } from "../../src/cli/arguments.ts";
import { route } from "../../src/cli/route.ts";
import { allCommands, allDirectives, allSettings } from "../../src/core/definitions.ts";
import { featuresFor, lazyFeature, namesOf } from "../../src/core/lazy-feature.ts";
import { FEATURES } from "../../src/registry.ts";
import { forAll, textFrom } from "../support/properties.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const commands = allCommands(FEATURES);

test("every command has help with an example", async () => {
  const box = sandbox();
  for (const { name, example } of commands) {
    const { code, stdout } = await box.binary([...name.split(" "), "--help"]);
    expect(stdout).toContain(`$ perseus ${name}`);
    expect(stdout).toContain(example.split("\n")[0]);
    expect(code).toBe(0);
  }
});

test.each(commands.map((command) => [command.name, command]))(
  "the examples of %s are valid command lines",
  (_, command) => {
    for (const line of command.example.split("\n")) {
      const words = (line.slice(line.indexOf("perseus ")).match(/"[^"]*"|'[^']*'|\S+/g) ?? []).slice(1);
      const end = words.findIndex((word) => /^(?:[|<>#]|&&|>>)$/.test(word));
      const found = route(
        FEATURES,
        (end < 0 ? words : words.slice(0, end)).map((word) => word.replace(/^(["'])(.*)\1$/, "$2")),
      );
      expect(parseArguments(found.command, found.rest)).toBeDefined();
    }
  },
);

test("every spelling of every command reaches it", () => {
  for (const command of commands) {
    for (const spelling of [command.name, ...(command.aliases ?? [])]) {
      expect(route(FEATURES, spelling.split(" "))).toEqual({ command, rest: [] });
    }
  }
});

test("the names that the build records lead to each command, directive and listener", () => {
  const built = FEATURES.map((feature) => lazyFeature(() => feature, namesOf(feature)));
  for (const command of commands) {
    for (const spelling of [command.name, ...(command.aliases ?? [])]) {
      expect(route(built, spelling.toUpperCase().split(" ")).command).toBe(command);
    }
  }
  for (const directive of allDirectives(FEATURES)) {
    for (const spelling of [directive.name, ...(directive.aliases ?? [])]) {
      expect(featuresFor(`@${spelling}`, built).map(({ directives }) => directives.includes(directive))).toEqual([
        true,
      ]);
    }
  }
  for (const listener of FEATURES.flatMap(({ listeners = [] }) => listeners)) {
    expect(featuresFor(listener.event, built).flatMap(({ listeners }) => listeners)).toContain(listener);
  }
  expect(featuresFor("@someone", built)).toEqual([]);
});

test("no name is declared twice", () => {
  const names = [
    ...commands.flatMap(({ name, aliases = [] }) => [name, ...aliases]),
    ...allDirectives(FEATURES).flatMap(({ name, aliases = [] }) =>
      [name, ...aliases].map((spelling) => `@${spelling}`),
    ),
    ...allSettings(FEATURES).map(({ key }) => key),
  ];
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test("a flag's value stays exactly as typed", () => {
  const { command } = route(FEATURES, ["checkpoint"]);
  forAll(textFrom(["1.10", "-", "--", " ", "fix", "=", "007", "\n", "true"], 4), (value) => {
    expect(parseArguments(command, ["--task", value]).task).toBe(value);
    expect(parseArguments(command, [`--task=${value}`]).task).toBe(value);
  });
});
