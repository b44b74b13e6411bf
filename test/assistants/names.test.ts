import { expect, test } from "bun:test";
import { PROFILE_OUTPUTS } from "../../src/context/documents/profiles.ts";
import { ASSISTANTS } from "../../src/services/assistants/store.ts";
import { presetLaunch } from "../../src/services/workers/presets.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();

test("no spelling names two assistants", () => {
  const spellings = ASSISTANTS.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  expect(spellings).toEqual([...new Set(spellings.map((each) => each.toLowerCase()))]);
});

test.each(ASSISTANTS.map((each) => [each.name, each]))("%s loads what its profile renders", (name, { context }) => {
  expect(context.kinds.flatMap(({ files }) => files)).toContain(PROFILE_OUTPUTS.get(name));
});

test.each([
  ["gemini-cli", "Gemini"],
  ["claude-code", "claude"],
])("every command takes %s and %s alike", async (name, alias) => {
  const box = sandbox({});
  await box.sh("git init -q");
  await box.binary(["agents", "init"]);
  expect((await box.binary(["init", "--profile", alias])).code).toBe(0);
  expect(JSON.parse((await box.binary(["pack", "show", "--json"])).stdout).profile).toBe(name);
  for (const command of [
    "sessions list --from",
    "install --dry-run --target",
    "inspect --target",
    "agents sync --dry-run --target",
    "agents import --dry-run --from",
    "hook stop --host",
  ]) {
    const run = async (spelling) => {
      const { code, stdout, stderr } = await box.binary([...command.split(" "), spelling]);
      return { command, code, stdout, stderr };
    };
    const expected = await run(name);
    expect(expected).toMatchObject({ command, code: 0 });
    expect(await run(alias)).toEqual(expected);
  }
});

test("a worker preset answers to each spelling, and to nothing longer", () => {
  const argv = (words) => presetLaunch(words.split(" "), "write", {})?.argv.join(" ");
  for (const words of ["claude", "Claude-Code", "claude -p"])
    expect(argv(words)).toBe("claude -p --permission-mode acceptEdits");
  for (const words of ["claude -p --verbose", "cursor", "/bin/claude"]) expect(argv(words)).toBeUndefined();
});
