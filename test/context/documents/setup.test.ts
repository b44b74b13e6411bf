import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { defaultOutputs } from "../../../src/context/documents/default-outputs.ts";
import { withIgnoreLines } from "../../../src/context/documents/ignore-file.ts";
import { readRenderTargets } from "../../../src/context/documents/store.ts";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const targetsOf = (box) => readRenderTargets(new Context({ cwd: box.ws, env: box.env, stderr() {} }, FEATURES));
const packFor = (output, source = "a.md") => ({
  "a.md": "",
  ".perseus/pack.yaml": `version: 1\nrenders:\n- source: ${source}\n  output: ${output}\n`,
});

test("a version 1 pack opens, and a missing synthesis source is only a warning", async () => {
  const pack = readFileSync(join(ROOT, "test/fixtures/packs/version-1.yaml"));
  const box = sandbox({ ".perseus/context.md": "", ".perseus/pack.yaml": pack });
  const [source, output] = [box.path(".perseus/context.md"), box.path(".hermes.md")];
  expect(targetsOf(box)).toEqual([{ name: "default", source, output, assistant: "hermes", block: false }]);
  const report = JSON.parse((await box.perseus(["pack", "validate", "--json"])).stdout);
  expect(report).toMatchObject({ valid: true, synthesis: [{ sources: [{ path: "ROADMAP.md", exists: false }] }] });
  expect(report.warnings).toEqual([expect.stringContaining("pack.yaml:14: the synthesis source ROADMAP.md")]);
});

test("no pack gives no targets", () => {
  expect(targetsOf(sandbox())).toBeUndefined();
});

test.each([
  ["../out.md", "outside the workspace"],
  ["away/out.md", "outside the workspace"],
  [".git/hooks/pre-commit", "inside .git"],
  ["sub/.GIT/config", "inside .git"],
  ["hooks/pre-commit", "inside .git"],
  [".perseus/config.yaml", "own settings"],
  ["settings.md", "own settings"],
  [".perseus/pack.yaml", "own settings"],
])("the output %s is refused", (output, cause) => {
  const box = sandbox(packFor(output));
  symlinkSync(box.home, box.path("away"));
  symlinkSync(".git/hooks", box.path("hooks"));
  symlinkSync(".perseus/config.yaml", box.path("settings.md"));
  expect(() => targetsOf(box)).toThrow(cause);
});

test("the user's gate lets paths leave the workspace, but not into the state folder", () => {
  const box = sandbox({ ...packFor("~/out.md", "~/in.md"), "~/in.md": "" });
  expect(() => targetsOf(box)).toThrow("~/in.md is outside the workspace");
  box.write({ "~/.perseus/config.yaml": "render:\n  allow_outside_workspace: true\n" });
  expect(targetsOf(box)[0].output).toBe(box.path("~/out.md"));
  box.write(packFor("~/.perseus/anything"));
  expect(() => targetsOf(box)).toThrow("state folder");
});

test.each([
  [{}, false],
  [{ "CLAUDE.md": "Rules" }, true],
  [{ ".claude/settings.json": "{}" }, true],
  [{ ".claude/settings.json": "{}", "AGENTS.md": "Rules" }, false],
  [{ ".claude/CLAUDE.md": "Rules", "AGENTS.md": "Rules" }, true],
  [{ ".claude/CLAUDE.md": "@../AGENTS.md" }, false],
  [{ "CLAUDE.md": "\ufeff@AGENTS.md\r\n" }, false],
  [{ "CLAUDE.md": "See @./AGENTS.md first" }, false],
  [{ "CLAUDE.md": "See @AGENTS.md, always" }, true],
  [{ "CLAUDE.md": "```\n@AGENTS.md\n```\nor ` @AGENTS.md `" }, true],
])("with %j, CLAUDE.md is a target: %p", (files, isTarget) => {
  expect(defaultOutputs(sandbox(files).ws)).toEqual(isTarget ? ["AGENTS.md", "CLAUDE.md"] : ["AGENTS.md"]);
});

test.each([
  ["AGENTS.md", "CLAUDE.md"],
  ["CLAUDE.md", "AGENTS.md"],
])("%s and a link to it are one target", (file, link) => {
  const box = sandbox({ [file]: "Rules" });
  symlinkSync(file, box.path(link));
  expect(defaultOutputs(box.ws)).toEqual(["AGENTS.md"]);
});

test(".gitignore keeps its bytes and gains a line once", () => {
  const pieces = fc.constantFrom("a", "\n", "\r\n", "\xe9", "#", " ", "/out.md", "!out.md");
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const old = Buffer.from(parts.join(""), "latin1");
      const { content } = withIgnoreLines(old, ["out.md", "out.md"]);
      expect(Buffer.from(content).subarray(0, old.length)).toEqual(old);
      expect(withIgnoreLines(content, ["out.md"]).added).toEqual([]);
    }),
    { seed: 1 },
  );
});
