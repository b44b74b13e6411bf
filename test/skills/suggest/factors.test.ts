import { afterEach, expect, test } from "bun:test";
import { existsSync, utimesSync } from "node:fs";
import { useSandboxes } from "../../support/sandbox.ts";
import { LOG, log, namesFor, skill, skillPath, suggested } from "./catalogue.ts";

const sandbox = useSandboxes();
const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop(true))));

function serve(fetch) {
  servers.push(Bun.serve({ hostname: "127.0.0.1", port: 0, fetch }));
  return String(servers.at(-1).url);
}

const TASK = "export the invoices";
const ABOUT = "Export invoices";
const factorsFor = async (box, task = TASK, ...flags) =>
  (await suggested(box, task, ...flags)).approaches.find(({ name }) => name === "ledger").factors;
const ledger = (more, body) => ({ ...skill("ledger", ABOUT, more, body), ...skill("books", "Export old invoices") });

test.each([
  ["requires: {bins: [no-such-program]}", "program no-such-program is not installed"],
  ["requires: {anyBins: [no-such-a, no-such-b]}", "none of no-such-a, no-such-b is installed"],
  ["requires: {env: [LEDGER_URL]}", "variable LEDGER_URL is not set"],
  [`platforms: [${process.platform === "linux" ? "macos" : "linux"}]`, "runs only on"],
])("a skill with `%s` drops and says why", async (needs, reason) => {
  const box = sandbox(ledger(needs));
  const { approaches } = await suggested(box, `${TASK} of the ledger`);
  expect(approaches.map(({ name }) => name)).toEqual(["books", "ledger"]);
  expect(approaches[1]).toMatchObject({ stars: 1, why: expect.stringContaining(reason) });
  const { stdout } = await box.perseus(["suggest", "--quick", `${TASK} of the ledger`]);
  expect(stdout).toContain(`Dropped: skill:ledger fits, but ${reason}`);
});

test("a need that is met later counts at once", async () => {
  const box = sandbox(ledger("requires: {env: [LEDGER_URL], bins: [git]}"));
  expect((await factorsFor(box)).availability).toBeLessThan(1);
  box.env.LEDGER_URL = "set";
  expect((await factorsFor(box)).availability).toBe(1);
});

test("age, size and rhythm each show in the factors", async () => {
  const box = sandbox({ ...ledger("", "word ".repeat(8000)), ...skill("feed", `${ABOUT} on a schedule`) });
  expect(await factorsFor(box)).toMatchObject({ freshness: 1, complexity: 1, cost: 0.98 });
  utimesSync(box.path(skillPath("ledger")), 1000, 1000);
  expect(await factorsFor(box, `${TASK} every Monday`)).toMatchObject({ freshness: 0.97, complexity: 0.97 });
  const textFor = async (task) => (await box.perseus(["suggest", task])).stdout;
  expect(await textFor(TASK)).toMatch(/stale \(unchanged for over 30 days\); costs about 11k tokens/);
  expect(await textFor(TASK)).toContain("may be overkill for a one-off");
  expect(await textFor(`${TASK} nightly`)).toContain("suits a recurring job");
});

test("the newest checkpoint of this workspace that names a skill says how it went", async () => {
  const box = sandbox({ ...ledger(), "../other/.perseus/context.md": "" });
  const after = async (...args) => {
    await box.perseus(["checkpoint", ...args]);
    return (await factorsFor(box)).recent_success;
  };
  expect(await after("--task", "Ran ledger", "--status", "done", "--workspace", "../other")).toBe(1);
  expect(await after("--task", "Ran ledger-sync", "--status", "done")).toBe(1);
  expect(await after("--task", "Ran ledger", "--status", "done")).toBe(1.04);
  expect(await after("--task", "Ran ledger again", "--status", "failed")).toBe(0.96);
});

test("outcomes and exploration are shown when they apply", async () => {
  const outcome = (completed) => ({ accepted: true, outcome: { checkpoint_count: 1, completed, error_rate: 0 } });
  const box = sandbox({
    ...ledger(),
    ...log(
      { task: "a", response: "skill:ledger", ...outcome(true) },
      { task: "b", response: "sed", ...outcome(false) },
    ),
  });
  const { stdout } = await box.perseus(["suggest", TASK]);
  expect(stdout).toContain("earlier uses: 1/1 completed");
  expect(stdout).toContain("Outcome hints: lower `sed` (0/1 completed");
  expect(stdout).not.toContain("A/B");
  box.write({ "~/.perseus/config.yaml": "pythia:\n  ab_testing_enabled: true\n  ab_testing_rate: 1\n" });
  expect((await box.perseus(["suggest", TASK])).stdout).toMatch(
    /A\/B exploration \w{12}: primary `ledger`, alternate `sed`/,
  );
  expect(box.read(LOG)).toContain('"ab_test":{"enabled":true,"active":true');
});

test("a service that is down lowers the skills that depend on it, unless checks are off", async () => {
  let requests = 0;
  const url = serve(() => new Response(String(++requests), { status: 503 }));
  const box = sandbox({
    ...skill("ledger", ABOUT, "requires: {services: [billing]}"),
    ...skill("books", "Export invoices from Billing"),
    ".perseus/context.md": `@perseus\n@services\n- name: Billing\n  url: ${url}\n@end\n`,
  });
  const { stdout } = await box.perseus(["suggest", TASK]);
  expect(stdout).toContain("| Billing ❌ |");
  expect(stdout).toMatch(/2\. ★☆☆ {2}skill:ledger\n(?:.*\n){3} {3}Deps: service Billing is down \(HTTP 503\)/);
  const { approaches } = await suggested(box, TASK);
  expect(approaches.map(({ factors }) => factors.service_health)).toEqual([0.8, 0.4]);
  expect((await factorsFor(box, TASK, "--no-services")).service_health).toBe(1);
  await namesFor(box, TASK, "--quick");
  expect(requests).toBe(2);
});

test("a service behind a closed gate is neither run nor held against a skill", async () => {
  const box = sandbox({
    ...ledger("requires: {services: [billing]}"),
    ".perseus/context.md": "@perseus\n@services\n- name: billing\n  command: touch ran\n@end\n",
  });
  const { stdout, stderr } = await box.perseus(["suggest", TASK]);
  expect(stdout).toContain("Deps: service billing was not checked.");
  expect(stderr).toContain("allow_services_command");
  expect((await factorsFor(box)).service_health).toBe(1);
  expect(existsSync(box.path("ran"))).toBe(false);
});

test("a model's answer is printed beside ours and logged", async () => {
  let sent = {};
  const url = serve(async (request) => {
    sent = await request.json();
    return Response.json({ message: { content: "Use skill:books.\n1. ★★★ \u001b[31mreally" } });
  });
  const box = sandbox(ledger());
  const { code, stdout } = await box.perseus(["suggest", TASK, "--llm", "ollama:tiny", "--model-url", url]);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /skill:ledger[\s\S]*The model's answer \(ollama:tiny\):\n> Use skill:books\.\n> 1\. .*\n\nIf it helps/,
  );
  expect(stdout).not.toContain("\u001b");
  expect(sent.messages[1].content).toMatch(/export the invoices[\s\S]*skill:ledger/);
  expect(JSON.parse(box.read(LOG))).toMatchObject({
    provider: "ollama",
    model: "tiny",
    response: expect.stringContaining("Use skill:books."),
    approaches: expect.arrayContaining(["skill:ledger"]),
  });
});

test.each([
  ["an error", () => new Response("", { status: 500 })],
  ["a malformed reply", () => new Response("<html>")],
  ["no reply in time", () => new Promise(() => {})],
])("after %s from the model, our ranking is printed with one message", async (_, respond) => {
  const box = sandbox({ ...ledger(), "~/.perseus/config.yaml": `llm:\n  url: ${serve(respond)}\n  timeout_s: 0.2\n` });
  const { code, stdout, stderr } = await box.perseus(["suggest", TASK, "--llm", "openai-compat"]);
  expect(code).toBe(2);
  expect(stdout).toContain("skill:ledger");
  expect(stderr).toMatch(/^perseus: no answer from the model openai-compat:.*\n$/);
  expect(JSON.parse(box.read(LOG))).toMatchObject({ provider: null, response: expect.stringMatching(/^skill:/) });
});
