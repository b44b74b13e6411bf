import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS, openBoardFile } from "../../../src/attention/board/board-file.ts";
import { ROOT } from "../../support/sandbox.ts";
import { atEachStep, killedAt } from "../../support/steps.ts";
import { cardWith, policyWith, READ_ONLY, ruleWith, useInboxes } from "./inbox.ts";

const newInbox = useInboxes();
const BOARD = "~/.perseus/keryx/board.db";
const fixture = (name) => readFileSync(join(ROOT, "test/fixtures/attention", name));
const fromFixture = () =>
  newInbox({ [BOARD]: fixture("board-v1.bin"), "~/.perseus/keryx/seal.json": fixture("seal-v1.json") });

test("100 parallel creations of one key give one card", async () => {
  const inbox = newInbox({ "card.json": JSON.stringify(cardWith(1, {}, READ_ONLY)) });
  const results = await Promise.all(
    Array.from({ length: 100 }, () => inbox.box.binary(["keryx", "create-card", "card.json"])),
  );
  expect(results.filter(({ code, stderr }) => code !== 0 || stderr !== "")).toEqual([]);
  const replies = results.map(({ stdout }) => JSON.parse(stdout));
  expect(new Set(replies.map(({ id, disposition }) => `${id} ${disposition}`)).size).toBe(1);
  expect(replies.filter(({ created }) => created)).toHaveLength(1);
  expect(await inbox.keryx("list")).toHaveLength(1);
}, 120_000);

test("of racing approvals and dismissals, one decides", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  await Promise.all(
    Array.from({ length: 8 }, (_, index) =>
      inbox.box.binary(index % 2 ? ["keryx", "dismiss", id] : ["keryx", "execute", id, "--option", "file"]),
    ),
  );
  const { status, events } = await inbox.keryx(`show ${id}`);
  expect(events.map(({ kind }) => kind)).toEqual([
    "policy-decision",
    status === "ready" ? "execution-decision" : "dismissal-decision",
  ]);
});

/** Kills the command before its first write, then its second, and so on. `verify` sees what each kill left. */
function killAtEachWrite(prepare, verify) {
  return atEachStep(async (step) => {
    const inbox = newInbox({ "card.json": JSON.stringify(cardWith(1)) });
    const args = await prepare(inbox);
    const wasKilled = await killedAt(inbox.box, ["keryx", ...args], step, "^(?:sql|publish)");
    if (wasKilled) await verify(inbox, args);
    return wasKilled;
  });
}

const killTest = (name, ...steps) =>
  test.skipIf(process.platform === "win32")(name, () => killAtEachWrite(steps[0], steps[1]), 120_000);

killTest(
  "a kill at any step of the first creation leaves no half of a card",
  async () => ["create-card", "card.json"],
  async (inbox, args) => {
    const { id } = await inbox.keryx(args.join(" "));
    expect(await inbox.keryx("list")).toHaveLength(1);
    expect((await inbox.keryx(`show ${id}`)).events).toMatchObject([{ kind: "policy-decision", proof: "sealed" }]);
  },
);

killTest(
  "a kill at any step of an approval leaves it whole or absent",
  async (inbox) => ["execute", (await inbox.add()).id, "--option", "file", "--feedback", "Thanks"],
  async (inbox, args) => {
    const { status, events } = await inbox.keryx(`show ${args[1]}`);
    expect([
      ["blocked", 1],
      ["ready", 3],
    ]).toContainEqual([status, events.length]);
  },
);

killTest(
  "a kill at any step of applying a proposal is mended by approving again",
  async (inbox) => [
    "execute",
    (await inbox.keryx("policy propose -", policyWith(ruleWith()))).id,
    "--option",
    "approve_rule",
  ],
  async (inbox, args) => {
    expect((await inbox.keryx(args.join(" "))).status).toBe("done");
    expect(await inbox.keryx("policy show keryx-mail")).toMatchObject({
      version: 2,
      rules: [{ source_card_id: args[1] }],
    });
  },
);

test("a version 1 board opens with its seals intact, and survives a migration", async () => {
  const inbox = fromFixture();
  const path = inbox.box.path(BOARD);
  expect(() => openBoardFile(path, [...MIGRATIONS, "DELETE FROM cards", "not SQL"])).toThrow();
  const [{ id }] = await inbox.keryx("list");
  expect((await inbox.keryx(`explain ${id}`)).may_run).toMatchObject({ by: "person", feedback: "Thanks" });
  if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);

  using migrated = openBoardFile(path, [...MIGRATIONS, "ALTER TABLE cards ADD extra DEFAULT 7"]);
  expect(migrated.query("SELECT id, extra FROM cards").all()).toEqual([{ id, extra: 7 }]);
  expect((await inbox.attempt(["list"])).stderr).toContain("from a newer Perseus");
});

test.each([
  ["text", () => Buffer.from("not a database ".repeat(100)), "is damaged"],
  ["emptied", () => Buffer.alloc(0), "the file is empty"],
  ["one byte", () => Buffer.from("\n"), "the file is cut short"],
  // Page 5 is the index by status. With a count of no cells it is well formed, and lists nothing.
  ["missing from its index", () => fixture("board-v1.bin").fill(0, 4 * 4096 + 3, 4 * 4096 + 5), "is damaged"],
  ["cut short", () => fixture("board-v1.bin").subarray(0, 6000), "is damaged"],
  [
    "another program's",
    () => {
      using other = new Database(":memory:");
      other.run("CREATE TABLE notes (text)");
      return other.serialize();
    },
    "another program's database",
  ],
])("a board that is %s is reported and left as it is", async (_name, make, message) => {
  const inbox = newInbox({ [BOARD]: make() });
  expect(await inbox.attempt(["create-card", "-"], { stdin: JSON.stringify(cardWith(2)) })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
  expect(await inbox.attempt(["list"])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(await inbox.attempt(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  expect(readFileSync(inbox.box.path(BOARD)).equals(make())).toBe(true);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])("doctor finds that page %d of a board was wiped", async (page) => {
  const inbox = newInbox({ [BOARD]: fixture("board-v1.bin").fill(0, page * 4096, (page + 1) * 4096) });
  const { code, stdout } = await inbox.attempt(["doctor"]);
  expect(stdout).toMatch(/FAIL board: .* is damaged: .*Restore a backup/);
  expect(code).toBe(1);
});
