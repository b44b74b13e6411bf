import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { ASSISTANT_FILES } from "../../src/core/assistant-files.ts";
import { allCommands } from "../../src/core/definitions.ts";
import { FEATURES } from "../../src/registry.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const COMMANDS = allCommands(FEATURES);
const ASKS_FOR_TRUST = { ".perseus/config.yaml": "render:\n  allow_query_shell: true\n" };
const DECIDING_WORD = /\b(accept|allow|apply|approve|dismiss|execute|login|promote|regret|reject|review(ed)?|undo)$/;
/** They sound like decisions, and grant nothing. `review` only lists, unless a person is there to ask. */
const OPEN_TO_ASSISTANTS = ["inbox dismiss", "keryx auto-execute", "oracle accept", "oracle reject", "review"];

const trustState = async (box) => JSON.parse((await box.perseus(["trust", "--json"])).stdout).requests[0].state;

test("a command that sounds like a decision declares it, and none that decides is a tool", () => {
  const undeclared = COMMANDS.filter(({ name, decides }) => DECIDING_WORD.test(name) && !decides);
  expect(undeclared.map(({ name }) => name).sort()).toEqual(OPEN_TO_ASSISTANTS);
  expect(COMMANDS.filter(({ decides, tool }) => decides && tool)).toEqual([]);
  expect(COMMANDS.filter(({ decides, params }) => decides?.unless && !params[decides.unless])).toEqual([]);
});

test.each([
  "keryx execute t_1 --option file",
  "keryx dismiss t_1",
  "keryx mark-reviewed t_1",
  "keryx undo t_1",
  "keryx regret t_1 --kind should_have_asked",
  "keryx policy scan keryx-mail",
  "keryx policy apply t_1",
  "trust allow",
  "skills approve release",
  "skills reject release",
  "review accept 0a1b2c3d",
  "review reject 0a1b2c3d",
  "archive review",
  "archive promote",
])("`%s` is refused to an assistant and to a Hermes worker, before anything is stored", async (line) => {
  const box = sandbox(ASKS_FOR_TRUST);
  for (const [variable, who] of [
    ["CLAUDECODE", "an assistant"],
    ["HERMES_KANBAN_TASK", "a worker"],
  ]) {
    const { code, stdout, stderr } = await box.perseus(line.split(" "), { env: { [variable]: "1" } });
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(new RegExp(`^perseus: ${who} cannot .* \\(${variable} is set\\).*terminal of their own`));
  }
  expect(existsSync(box.state)).toBe(false);
});

test("each assistant and worker is known by its variable", async () => {
  const box = sandbox(ASKS_FOR_TRUST);
  const others = ["AI_AGENT", "KERYX_TASK_ID", "PERSEUS_WORKER_MODE"];
  for (const variable of [...ASSISTANT_FILES.flatMap(({ variables }) => variables), ...others])
    expect((await box.perseus(["trust", "allow"], { env: { [variable]: "1" } })).stderr).toContain(variable);
  expect(await trustState(box)).toBe("waiting");
});

test("a person decides in an editor's terminal and through `hermes keryx`", async () => {
  const box = sandbox(ASKS_FOR_TRUST);
  const env = {
    CURSOR_TRACE_ID: "1",
    CODEX_HOME: "/c",
    CLAUDECODE: "",
    AI_AGENT: "hermes-agent",
    HERMES_AGENT: "true",
  };
  expect((await box.perseus(["trust", "allow"], { env })).code).toBe(0);
  expect(await trustState(box)).toBe("approved");
});

test("an assistant may look, ask and tighten", async () => {
  const box = sandbox(ASKS_FOR_TRUST);
  for (const line of ["keryx policy scan keryx-mail --preview", "keryx ask Ready?", "trust show", "trust deny"])
    expect(await box.perseus(line.split(" "), { env: { CLAUDECODE: "1" } })).toMatchObject({ code: 0 });
});
