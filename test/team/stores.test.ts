import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { workspaceHash } from "../../src/core/workspace.ts";
import { ROOT, useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const fixture = (name) => readFileSync(join(ROOT, "test/fixtures/teamwork", name), "utf8");
const json = async (box, ...args) => JSON.parse((await box.perseus([...args, "--json"])).stdout);

test("tasks of both programs open", async () => {
  const box = sandbox({
    "tasks/task-01-deck.md": fixture("task-python-1.0.26.md"),
    "tasks/task-02-k7m2qx-paint-the-mast.md": fixture("task-v1.md"),
  });
  expect((await json(box, "agora", "next")).tasks).toMatchObject([{ id: "task-02-k7m2qx", depends_on: ["task-01"] }]);
});

test("the record of a plan that was cut short hides the plan's tasks, and no others", async () => {
  const tasks = { "tasks/task-01-deck.md": "# Scrub deck\n", "tasks/task-02-half.md": "# Half\n" };
  const box = sandbox({ ...tasks, "tasks/.perseus-adding.json": fixture("adding-v1.json") });
  expect((await json(box, "agora", "next")).tasks).toMatchObject([{ title: "Scrub deck" }]);
});

test("a claim record opens, and a damaged one does not lock its task", async () => {
  const box = sandbox({ "tasks/task-01-deck.md": "# Scrub deck\n" });
  await box.sh("git init -q && git add . && git commit -qm One && git worktree add -q ../side");
  await box.perseus(["agora", "claim", "1", "--agent", "ada", "--workspace", "../side"]);
  const record = `.git/perseus-claims/${readdirSync(box.path(".git/perseus-claims")).find((name) => name.endsWith(".json"))}`;
  box.write({ [record]: fixture("claim-v1.json") });
  expect(await json(box, "agora", "show", "1")).toMatchObject({ claimed_by: "ada", worktree: "../side" });
  box.write({ [record]: "{" });
  const claim = await box.perseus(["agora", "claim", "1", "--agent", "bob"]);
  expect(claim).toMatchObject({ code: 0, stderr: expect.stringContaining("skipped a claim") });
});

test.each(["utf8", "utf16le"])("a claim keeps %s with its mark and line ends", async (encoding) => {
  const saved = (status, agent) =>
    Buffer.from(`\ufeff---\r\nstatus: ${status}\r\nclaimed_by: ${agent}\r\n---\r\n# Café\r\n`, encoding);
  const box = sandbox({ "tasks/task-01.md": saved("open", "null") });
  await box.perseus(["agora", "claim", "1", "--agent", "ada"]);
  expect(readFileSync(box.path("tasks/task-01.md"))).toEqual(saved("in_progress", "ada"));
});

test.each([12, 16])("a message of the Python Perseus opens under %d digits", async (digits) => {
  const box = sandbox();
  const path = `~/.perseus/inbox/${workspaceHash(box.ws).slice(0, digits)}/2026-12-25T091322-builder.yaml`;
  const text = fixture("message-python-1.0.26.yaml");
  box.write({ [path]: text });
  expect((await json(box, "inbox", "read", "latest")).body).toEndWith("leave the harbour by five.\nSecond line, café");
  expect(box.read(path)).toBe(text.replace("read_at: null", "read_at: '2026-05-18T09:30:00+00:00'"));
});

test("a baseline of the Python Perseus opens", async () => {
  const box = sandbox({ "tasks/task-01-deck.md": "# Scrub deck\n" });
  box.write({
    [`~/.perseus/cache/context-diff-${workspaceHash(box.ws)}.json`]: fixture("baseline-python-1.0.26.json"),
  });
  expect((await box.render("@context-diff\n")).stdout).toContain("task-01 (completed → open)");
});

test("secrets are masked before they are stored, and a message is private", async () => {
  const box = sandbox();
  const token = `ghp_${"FAKE".repeat(9)}`;
  const message = await json(box, "inbox", "send", token, "--body", token, "--from", token);
  const task = await json(box, "agora", "add", token, "--body", token);
  for (const { path } of [message, task]) expect(path + box.read(path)).not.toMatch(/fakefake/i);
  if (process.platform !== "win32") expect(statSync(message.path).mode & 0o777).toBe(0o600);
});

test("a message's control characters do not reach the terminal", async () => {
  const box = sandbox();
  await box.perseus(["inbox", "send", "Log", "--body", "a\x1b[31mb\n\tc\x07"]);
  expect((await box.perseus(["inbox", "read", "latest"])).stdout).toEndWith("\n\nab\n\tc\n");
});
