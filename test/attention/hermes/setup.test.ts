import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseCronList } from "../../../src/attention/hermes/cron.ts";
import { finished, ROOT, useSandboxes } from "../../support/sandbox.ts";
import { addHermes, boardIn, useHermes } from "./support.ts";

const sandbox = useSandboxes();
const PLUGIN = "~/.hermes/plugins/keryx";
const SKILL = `${PLUGIN}/skills/keryx-worker/SKILL.md`;
const CRON = `
  a1b2c3 [active]
    Name:      keryx-mail
    Schedule:  every 15m
    Overdue:   2026-05-18T09:00:00+00:00
    Last run:  2026-05-18 08:45:00  error: IMAP said  not ok

  d4e5f6 [paused]
    Name:      keryx-rss
    Schedule:  0 9 * * *

  070809 [active]
    Name:      backup
    Last run:  2026-05-18T08:00:00+00:00  ok
`;

const keryx = (box, ...args) => box.perseus(["keryx", ...args]);
const levels = async (box) =>
  Object.fromEntries(
    JSON.parse((await keryx(box, "doctor", "--json")).stdout).checks.map(({ check, level }) => [check, level]),
  );

function withHermes(files = {}) {
  const box = sandbox(files);
  addHermes(box);
  return box;
}

test("a failed cron run keeps its whole message and reads as failed", () => {
  expect(parseCronList(CRON.replaceAll("\n", "\r\n"))).toMatchObject([
    {
      source: "mail",
      status: "FAILED",
      last_run_at: "2026-05-18 08:45:00",
      last_status: "error: IMAP said  not ok",
      next_run_at: "2026-05-18T09:00:00+00:00",
    },
    { source: "rss", status: "PAUSED", enabled: false, last_status: null },
    { name: "backup", status: "OK" },
  ]);
});

test("without Hermes, setup and doctor write nothing, and doctor finds damage to the embedded board", async () => {
  const box = sandbox();
  box.env.PATH = box.home;
  expect(await keryx(box, "setup")).toMatchObject({ code: 0, stdout: expect.stringContaining("needs no set-up") });
  expect((await keryx(box, "setup", "--hermes-home", "x")).stderr).toContain("cannot find the Hermes program");
  expect(await levels(box)).toMatchObject({
    config: "OK",
    board: "OK",
    worker: "WARN",
    cron: "OK",
    policies: "OK",
    seal: "OK",
  });
  expect((await keryx(box, "cron-status")).stdout).toBe("enabled\tkeryx-perseus\tevery tick\n");
  expect(readdirSync(box.home)).toEqual([]);
  box.write({
    "~/.perseus/keryx/board.db": "not a database, but long enough to be read as one",
    "~/.perseus/keryx/seal.json": "{}",
    "~/.perseus/keryx/policies/keryx-mail.json": "{}",
    "~/.perseus/config.yaml": "keryx:\n  quiet_hours: late\n",
  });
  expect(await levels(box)).toMatchObject({ config: "WARN", board: "FAIL", policies: "FAIL", seal: "FAIL" });
  expect((await keryx(box, "doctor")).code).toBe(1);
});

describe.skipIf(process.platform === "win32")("with Hermes", () => {
  test("a dry run changes nothing, and a Hermes that is too old gets nothing", async () => {
    const box = withHermes();
    expect((await keryx(box, "setup", "--dry-run", "--force")).stdout).toContain("would write 5 files");
    expect(readdirSync(box.home)).toEqual(["bin"]);
    const old = await box.perseus(["keryx", "setup"], { env: { STAND_IN_VERSION: "Hermes Agent v0.9.1" } });
    expect(old).toMatchObject({ code: 1, stderr: expect.stringContaining("0.9.1 is older than 0.16.0") });
    expect(existsSync(box.path(PLUGIN))).toBe(false);
  });

  test("setup moves the inbox to Hermes, is repeatable, and keeps changes until forced", async () => {
    const box = withHermes();
    expect((await keryx(box, "setup")).code).toBe(0);
    expect((await boardIn(box)).kind).toBe("hermes");
    expect((await keryx(box, "setup")).stdout).toContain("are up to date");
    const original = box.read(SKILL);
    box.write({ [SKILL]: "mine" });
    expect((await keryx(box, "setup")).stdout).toContain(`WARN setup: kept your ${box.path(SKILL)}`);
    expect(box.read(SKILL)).toBe("mine");
    await keryx(box, "setup", "--force");
    expect(box.read(SKILL)).toBe(original);
    await box.perseus(["restore", SKILL]);
    expect(box.read(SKILL)).toBe("mine");
  });

  test("what an earlier Perseus wrote is brought up to date without --force", async () => {
    const record = readFileSync(join(ROOT, "test/fixtures/hermes/perseus-v1.json"));
    const box = withHermes({ [`${PLUGIN}/perseus.json`]: record, [`${PLUGIN}/plugin.yaml`]: "name: keryx\n" });
    expect((await keryx(box, "setup")).stdout).toContain("wrote 5 files");
    expect(box.read(`${PLUGIN}/perseus.json`)).not.toContain("/opt/old");
  });

  test("a link to another Keryx is never written through", async () => {
    const box = withHermes({ "checkout/plugin.yaml": "name: keryx\n", "~/.hermes/plugins/other": "" });
    symlinkSync(box.path("checkout"), box.path(PLUGIN));
    expect((await keryx(box, "setup")).stdout).toContain("which Perseus did not install");
    expect((await keryx(box, "setup", "--force")).stdout).toContain("OK plugin:");
    expect(readdirSync(box.path("checkout"))).toEqual(["plugin.yaml"]);
    await box.perseus(["restore", PLUGIN]);
    expect(readlinkSync(box.path(PLUGIN))).toBe(box.path("checkout"));
    await box.perseus(["restore", PLUGIN]);
    expect(existsSync(box.path(SKILL))).toBe(true);
    expect(readdirSync(box.path("checkout"))).toEqual(["plugin.yaml"]);
  });

  test("--hermes-home and --notify-target are remembered beside the user's own config", async () => {
    const box = withHermes({ "~/.perseus/config.yaml": "# mine\n" });
    await keryx(box, "setup", "--hermes-home", "~/other", "--notify-target", "telegram:1");
    expect(box.read("~/.perseus/config.yaml")).toContain("# mine");
    expect(await levels(box)).toMatchObject({ plugin: "OK", hermes: "OK", notify: "WARN" });
    box.write({ "~/other/targets.json": '{"platforms":{"telegram":[{"id":"1"}]}}' });
    expect(await levels(box)).toMatchObject({ notify: "OK" });
    expect(existsSync(box.path("~/.hermes"))).toBe(false);
  });

  test.skipIf(!Bun.which("python3"))("the plugin forwards arguments, input and exit codes", async () => {
    const box = withHermes();
    await keryx(box, "setup");
    const load = ["python3", "-B", join(import.meta.dir, "load-plugin.py"), box.path(PLUGIN), "keryx"];
    const hermesKeryx = (args, stdin = "") => finished(box.spawn([...load, ...args], { stdin }));
    const card = (await keryx(box, "template-card", "--source", "mail")).stdout;
    const [made, unknown, help] = await Promise.all([
      hermesKeryx(["create-card", "-", "--json"], card),
      hermesKeryx(["list", "--nonsense"]),
      hermesKeryx(["--help"]),
    ]);
    expect(JSON.parse(made.stdout)).toMatchObject({ status: "blocked", tenant: "mail" });
    expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining("--nonsense") });
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining("cron-status") });
  });

  test("doctor has every check, and cron-status lists the collectors' jobs", async () => {
    const box = sandbox({
      "~/.hermes/cron.txt": CRON,
      "~/.hermes/config.yaml": "kanban:\n  default_assignee: default\n",
    });
    useHermes(box);
    expect(await levels(box)).toMatchObject({
      config: "OK",
      "hermes-cli": "OK",
      "hermes-version": "OK",
      plugin: "FAIL",
      "collector-creator": "WARN",
      "kanban-default-assignee": "WARN",
      dependencies: "OK",
      hermes: "OK",
      "delivery-targets": "WARN",
      cron: "WARN",
    });
    expect((await keryx(box, "cron-status")).stdout).toStartWith(
      "enabled\tkeryx-mail\tevery 15m\ndisabled\tkeryx-rss\t0 9 * * *\n",
    );
    box.write({ "~/.hermes/config.yaml": "plugins:\n  enabled: [keryx]\n  disabled: [keryx]\n" });
    expect((await keryx(box, "setup")).stdout).toContain("FAIL plugin: disabled in");
    box.env.PATH = box.home;
    expect(await levels(box)).toMatchObject({ "hermes-cli": "FAIL", "hermes-version": "WARN", hermes: "WARN" });
  });
});
