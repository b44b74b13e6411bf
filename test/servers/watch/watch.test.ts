import { afterEach, expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../../../src/core/context.ts";
import { allDirectives } from "../../../src/core/definitions.ts";
import { workspaceHash } from "../../../src/core/workspace.ts";
import { FEATURES } from "../../../src/registry.ts";
import { runPass } from "../../../src/servers/watch/pass.ts";
import { BINARY, eventually, ROOT, useSandboxes } from "../../support/sandbox.ts";

const running = [];
afterEach(async () => {
  for (const child of running.splice(0)) {
    child.kill("SIGKILL");
    await child.exited;
  }
});
const sandbox = useSandboxes();
const SOURCE = ".perseus/context.md";
const SHELL = { "~/.perseus/config.yaml": "render:\n  allow_query_shell: true\n" };
const env = { PERSEUS_ALLOW_DANGEROUS: "1" };

function watch(box, flags = [], wrapper = []) {
  const child = box.spawn([...wrapper, BINARY, "watch", "--interval", "0.02", ...flags], { env });
  running.push(child);
  const seen = { child, log: "" };
  seen.ended = (async () => {
    for await (const chunk of child.stderr) seen.log += Buffer.from(chunk);
    return child.exited;
  })();
  seen.shows = (text, file = ".hermes.md") =>
    eventually(() => existsSync(box.path(file)) && box.read(file).includes(text), `${text} in ${file}`);
  seen.logs = (text) => eventually(() => seen.log.includes(text), `${text} in the log`);
  return seen;
}

test("files, listings, stores and a deleted output are followed, until a signal", async () => {
  const body = '@read a.txt\n@tree docs\n@waypoint\n@inbox\n@agora\n@vault query="zeppelin"\n';
  const box = sandbox({ [SOURCE]: `@perseus\n${body}`, "docs/one.md": "" });
  const seen = watch(box);
  await seen.shows("one.md");
  box.write({ "a.txt": "appeared" });
  await seen.shows("appeared");
  box.write({ "docs/two.md": "" });
  await seen.shows("two.md");
  await box.perseus(["checkpoint", "--task", "Parked here"]);
  await seen.shows("Parked here");
  await box.perseus(["inbox", "send", "Knock knock"]);
  await seen.shows("Knock knock");
  box.write({ "tasks/task-1-x.md": "---\nid: task-1\ntitle: Paint it\nstatus: open\n---\n" });
  await seen.shows("Paint it");
  box.write({ ".perseus/notes/n.md": "# Moored zeppelin\n" });
  await seen.shows("Moored");
  rmSync(box.path(".hermes.md"));
  await seen.shows("Moored");
  seen.child.kill("SIGINT");
  expect(await seen.ended).toBe(0);
  expect(seen.log).toEndWith("[watch] stopped\n");
  expect((await box.perseus(["watch", "--health"])).code).toBe(1);
});

test("the restore command in the log works from the folder that the watch started in", async () => {
  const box = sandbox({ [SOURCE]: "@perseus\nRendered\n", ".hermes.md": "Mine\n", "docs/a.md": "" });
  box.cwd = box.path("docs");
  const seen = watch(box);
  await seen.logs("brings it back");
  expect((await box.perseus(["restore", /perseus restore (\S+)`/.exec(seen.log)[1]])).code).toBe(0);
  expect(readFileSync(join(box.ws, ".hermes.md"), "utf8")).toBe("Mine\n");
});

test("a file that only begins like one of the state's folders is followed", async () => {
  const box = sandbox({ [SOURCE]: "@perseus\n@read state/watchlist.txt\n", "state/watchlist.txt": "one" });
  const host = { cwd: box.ws, env: { ...box.env, PERSEUS_HOME: box.path("state") }, stderr() {} };
  const { inputs } = await runPass({}, new Context(host, FEATURES));
  box.write({ "state/watchlist.txt": "one more" });
  expect(inputs.firstChanged()).toBe(box.path("state/watchlist.txt"));
});

test("no directive makes a render trigger the next", async () => {
  const examples = allDirectives(FEATURES).filter(
    ({ effects }) => !effects.includes("network") && !effects.includes("model"),
  );
  const body = `${examples.map(({ example }) => example).join("\n\n")}\n@tree .\n@read a.txt @cache ttl=60\n`;
  const box = sandbox({ [SOURCE]: `@perseus\n${body}`, "a.txt": "a", ".perseus/notes/n.md": "# A note\n" });
  await box.sh("git init -q && git add -A && git commit -qm Start");
  await box.perseus(["checkpoint", "--task", "Start"]);
  const host = { cwd: box.ws, env: box.env, stderr() {}, isTerminal: () => false };
  const pass = (hour) => {
    const later = { ...host, env: { ...box.env, PERSEUS_NOW: `2026-05-18T1${hour}:00:00Z` } };
    return runPass({}, new Context(later, FEATURES));
  };
  // The first may create folders that it had found missing.
  await pass(0);
  for (const hour of [1, 2]) {
    const { inputs, errors } = await pass(hour);
    expect([errors, inputs.firstChanged()]).toEqual([[], undefined]);
  }
});

test("config, trust and pack changes count, and health follows a failure", async () => {
  const box = sandbox({ [SOURCE]: '@perseus\n@query "echo $((6 * 7))"\n', "AGENTS.md": "By hand.\n" });
  const seen = watch(box);
  await seen.shows("disabled");
  box.write({ ".perseus/config.yaml": "render: [\n" });
  await seen.logs("render failed");
  expect(await box.perseus(["watch", "--health"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("config.yaml"),
  });
  box.write({ ".perseus/config.yaml": "render:\n  allow_query_shell: true\n" });
  await seen.logs("works again");
  await box.perseus(["trust", "allow"]);
  await seen.shows("42");
  box.write({
    ".perseus/pack.yaml": `version: 1\nrenders:\n  - source: ${SOURCE}\n    output: AGENTS.md\n    block: true\n`,
  });
  await seen.shows("42", "AGENTS.md");
  expect(box.read("AGENTS.md")).toContain("By hand.");
  expect((await box.perseus(["render", "--check"], { env })).code).toBe(0);
  expect((await box.perseus(["watch", "--health"])).code).toBe(0);
});

test("@git follows an edit to the work tree", async () => {
  const box = sandbox({ [SOURCE]: "@perseus\n@git\n", "src/code.txt": "1", ".gitignore": ".hermes.md\n" });
  await box.sh("git init -q && git add -A && git commit -qm Start");
  const seen = watch(box);
  await seen.logs("watching");
  box.write({ "src/code.txt": "22" });
  await seen.shows("src/code.txt");
});

test("--exit-on-error ends the watch with 1", async () => {
  const box = sandbox({ [SOURCE]: "@perseus\nText.\n" });
  const seen = watch(box, ["--exit-on-error"]);
  await seen.shows("Text");
  rmSync(box.path(SOURCE));
  expect(await seen.ended).toBe(1);
});

test("--refresh runs commands again, and a stop in mid-render keeps the last good output", async () => {
  const command = "if [ -e slow ]; then touch started; sleep 60; fi; cat value";
  const box = sandbox({ ...SHELL, [SOURCE]: `@perseus\n@query "${command}"\n`, value: "first" });
  const seen = watch(box, ["--refresh", "0.05"]);
  await seen.shows("first");
  box.write({ value: "second" });
  await seen.shows("second");
  const good = box.read(".hermes.md");
  box.write({ slow: "" });
  await seen.shows("", "started");
  seen.child.kill("SIGTERM");
  expect([await seen.ended, box.read(".hermes.md")]).toEqual([0, good]);
});

const UNSHARE = ["unshare", "-Urpf", "--mount-proc", "--kill-child"];
const hasNamespaces = Bun.which("unshare") && Bun.spawnSync([...UNSHARE, "true"]).success;

test.skipIf(!hasNamespaces)("as PID 1 it collects orphans and stops on SIGTERM", async () => {
  const command = "sleep 60 & sleep 60 & echo x >> runs; wc -l < runs";
  const box = sandbox({ ...SHELL, [SOURCE]: `@perseus\n@query "${command}"\n` });
  const seen = watch(box, ["--refresh", "0.02"], UNSHARE);
  await eventually(() => seen.log.split("rendered").length > 8, "eight renders");
  const children = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  const [first] = children(seen.child.pid);
  expect(children(first).length).toBeLessThan(6);
  process.kill(Number(first), "SIGTERM");
  expect(await seen.ended).toBe(0);
});

test("a stored heartbeat is healthy until it falls silent", async () => {
  const box = sandbox();
  box.write({
    [`~/.perseus/watch/${workspaceHash(box.ws)}.json`]: readFileSync(
      join(ROOT, "test/fixtures/watch/heartbeat-1.json"),
    ),
  });
  expect((await box.perseus(["watch", "--health"])).stdout).toBe("healthy\n");
  const later = await box.perseus(["watch", "--health"], { env: { PERSEUS_NOW: "2026-05-18T09:31:00Z" } });
  expect([later.code, later.stdout]).toEqual([1, expect.stringContaining("silent")]);
});
