// Readers are given text put together from their own syntax. Each may answer or refuse, and do nothing else.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { parseArguments } from "../../src/cli/arguments.ts";
import { parseCondition } from "../../src/language/conditions.ts";
import { formatOutline, parseOutline } from "../../src/memory/narrative/outline.ts";
import { FEATURES } from "../../src/registry.ts";
import { parseQuery } from "../../src/search/query.ts";
import { justRecipes, makeTargets } from "../../src/services/project/recipes.ts";
import { parseHead } from "../../src/skills/catalogue/head.ts";
import { Failure } from "../../src/system/failure.ts";
import { parseMessage } from "../../src/team/messages/record.ts";
import { parseTask, withTaskFields } from "../../src/team/tasks/record.ts";
import { joinSections, splitSections } from "../../src/text/budget.ts";
import { readConfig, removeConfigKey, setConfigKey } from "../../src/text/config-edit.ts";
import { splitFrontmatter } from "../../src/text/frontmatter.ts";
import { openingLine } from "../../src/text/markdown.ts";
import { parseData } from "../../src/text/structured.ts";
import { formatTimestamp, parseTimestamp, UTC } from "../../src/text/time.ts";
import { parseYamlMap } from "../../src/text/yaml.ts";
import { setYamlFields } from "../../src/text/yaml-edit.ts";
import { forAll, textFrom } from "../support/properties.ts";

/** Fragments, written with `¦` between them. */
const from = (fragments, length = 10) => textFrom(fragments.split("¦"), length);

function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

const YAML = from(
  "a: ¦b:¦status: ¦a: x\n¦b: y\n¦\n¦\n¦  ¦\t¦\u00a0¦- ¦x¦1¦[¦]¦{¦}¦, ¦&k ¦*k¦<<: ¦|\n¦'¦\"¦ # c¦? ¦!!set ¦!!binary ¦---\n¦...\n¦__proto__: ¦~",
  8,
);
const JSON_TEXT = from('{¦{"a":¦}¦[¦]¦,¦"b":¦"x"¦1e999¦-0¦null¦//c\n¦/*c*/¦\n¦ ¦"¦\\¦"__proto__":¦{}', 8);
const TOML = from(
  "a = ¦b = 1\n¦a.b = ¦[a]\n¦[[b]]\n¦[a.b]\n¦\n¦1_0¦2026-01-01¦ 10:00¦inf¦\"x\"¦'''¦\"¦[¦]¦{¦}¦,¦#c",
  7,
);
const DOTENV = from("A=¦export ¦\n¦\"¦'¦`¦\\¦ #¦x¦: ");
const FORMATS = [
  ["a.yaml", YAML],
  ["a.json", JSON_TEXT],
  ["a.toml", TOML],
];

test.each([...FORMATS, [".env", DOTENV]])("%s is read or refused", (file, texts) => {
  forAll(texts, (text) => {
    expect(() => unlessRefused(() => JSON.stringify(parseData(text, file)))).not.toThrow();
  });
});

test.each(FORMATS)("an edit of any %s is refused, or keeps the other keys", (file, texts) => {
  forAll(texts, fc.constantFrom(["a"], ["a", "b"], ["a", 0]), (text, path) => {
    const edits = [() => setConfigKey(text, path, "new", file), () => removeConfigKey(text, path, file)];
    for (const edited of edits.map(unlessRefused).filter((result) => result !== undefined)) {
      expect({ ...readConfig(edited, file), a: 0 }).toEqual({ ...readConfig(text, file), a: 0 });
    }
  });
});

test("setting a field of any YAML map is refused, or changes that field alone", () => {
  const origin = { file: "a.yaml" };
  forAll(YAML, (text) => {
    const before = unlessRefused(() => parseYamlMap(text, origin));
    const edited = before && unlessRefused(() => setYamlFields(text, { a: "new" }, origin));
    if (edited) expect(parseYamlMap(edited, origin)).toEqual({ ...before, a: "new" });
  });
});

test("a task that can be read can be completed, and keeps its body", () => {
  forAll(YAML, from("# T\n¦**Status: x**¦---\n¦\n¦x", 4), (yaml, body) => {
    const text = `---\n${yaml}\n---\n${body}`;
    const task = unlessRefused(() => parseTask(text, "task-1.md"));
    const edited = task && unlessRefused(() => withTaskFields(text, { status: "completed" }, "task-1.md"));
    if (edited) expect(parseTask(edited, "task-1.md")).toMatchObject({ status: "completed", body: task.body });
  });
});

test("a message is read or refused, and a skill is always read", () => {
  forAll(YAML, (yaml) => {
    const message = unlessRefused(() => parseMessage(`sent_at: 2026-01-01\nsubject: s\n${yaml}`, "m.yaml", UTC));
    expect(message?.subject ?? "").toBeString();
    expect(openingLine(parseHead(`---\n${yaml}\n---\n`, "markdown").body)).toBeString();
  });
});

const MARKDOWN = from("---\n¦...\n¦# ¦## ¦x¦y¦\n¦\n¦ ¦```¦~~~¦> ¦<!--¦-->¦\r", 14);

test("frontmatter, sections and a narrative's outline lose no text", () => {
  forAll(MARKDOWN, (text) => {
    expect(Object.values(splitFrontmatter(text) ?? { text }).join("")).toBe(text);
    expect(joinSections(splitSections(text, "command"))).toBe(text);
    expect(formatOutline(parseOutline(text)).replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
  });
});

test("a recipe's command holds nothing that a shell would act on", () => {
  forAll(from('a¦b¦:¦:=¦ ¦\t¦\n¦\\\n¦$(¦)¦;¦#¦.PHONY: ¦define ¦endef¦[private]¦\'¦"""¦`¦@¦+¦=¦%'), (text) => {
    for (const { command } of [...makeTargets(text, "f"), ...justRecipes(text, "f")]) {
      expect(command).toMatch(/^(?:make|just) \w[\w+/.-]*(?: <[\w-]+>)*$/);
    }
  });
});

test("a condition is understood or refused", () => {
  forAll(from('env.eq ¦file.exists ¦query(¦"x"¦"¦)¦ matches ¦ not¦/¦(?i)¦(¦[¦\\¦A¦=¦ ¦i'), (text) => {
    expect([undefined, "file", "env", "query"]).toContain(unlessRefused(() => parseCondition(text))?.kind);
  });
});

test("any search query parses", () => {
  forAll(from('"¦*¦-¦ ¦AND¦NOT¦NEAR(¦a¦fooBar¦c++¦:¦^¦日本¦\ud800¦\0'), (text) => {
    expect(parseQuery(text)).toBeObject();
  });
});

test("a time that is read is written back as the same time, on the day that was named", () => {
  const part = (...choices) => fc.constantFrom(...choices);
  const clock = part("", " 00:00", "T23:59:59", " 13:00 PM", " 9:05 am");
  const zone = part("", "Z", "+05:30", "-99:99", "+1");
  forAll(
    part("2026", "0026", "0000", "2999"),
    part("01", "12", "13"),
    part("01", "31", "00"),
    clock,
    zone,
    (...parts) => {
      const day = parts.slice(0, 3).join("-");
      const time = parseTimestamp(day + parts[3] + parts[4], UTC);
      if (time === undefined) return;
      expect(parseTimestamp(formatTimestamp(time, UTC), UTC)).toBe(time);
      expect(Math.abs(time - Date.parse(`${day}T12:00:00Z`))).toBeLessThan(2 * 86_400_000);
    },
  );
});

test("any words after any command bind, or are a usage error", () => {
  const commands = FEATURES.flatMap((feature) => feature.commands ?? []);
  const words = ["--", "-", "", "x", "-1", "1e999", "--=", "--constructor", "--__proto__=x", "--toString", "-x"];
  forAll(fc.constantFrom(...commands), fc.array(fc.nat(), { maxLength: 5 }), (command, picks) => {
    const choices = [...words, ...Object.keys(command.params ?? {}).flatMap((name) => [`--${name}`, `--${name}=`])];
    try {
      parseArguments(
        command,
        picks.map((pick) => choices[pick % choices.length]),
      );
    } catch (error) {
      expect(error.details?.exitCode).toBe(2);
    }
  });
});

test("what these properties have found stays mended", () => {
  expect(() => setConfigKey("{,}", ["a"], 1, "a.json")).toThrow("invalid JSON");
  expect(() => setYamlFields("a: &k x\nb: *k\n", { a: "new" }, { file: "a.yaml" })).toThrow(
    "without disturbing the rest",
  );
  expect(parseYamlMap("!!set\na:\n", { file: "a.yaml" })).toEqual({ a: null });
  expect(parseTimestamp("2026-01-01 13:00-99:99", UTC)).toBeUndefined();
  expect(parseTimestamp("0026-01-01", UTC)).toBeUndefined();
});
