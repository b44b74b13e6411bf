import { expect, test } from "bun:test";
import { card, useLoops } from "./loop.ts";

const loop = useLoops();
const policy = (box) => box.json(["policy", "show", "keryx-mail"]);
const proposed = async (box) => (await box.json(["tick"])).proposals;

async function earnTrust(box, name) {
  box.env.PERSEUS_NOW = new Date(Date.parse(box.env.PERSEUS_NOW) + 60_000).toISOString();
  for (const index of [1, 2]) await box.approved(card(`${name}${index}`));
}

async function trusted() {
  const box = loop({ keryx: { warming_approvals: 1, trusted_approvals: 2 } });
  await earnTrust(box, "a");
  return box;
}

test("many cards leave as no longer relevant, which resets nothing and can be taken back", async () => {
  const box = await trusted();
  const ids = [await box.create(card("x")), await box.create(card("y"))];
  expect((await box.perseus(["keryx", "dismiss", ...ids, "t_missing", "--irrelevant"])).code).toBe(1);
  const queued = await box.approved(card("z"));
  const { cards } = await box.json(["dismiss", ...ids, queued, "--irrelevant"]);
  expect(cards.map(({ action }) => action)).toEqual(["archived", "archived", "already-ready"]);
  expect(Object.values((await policy(box)).track_record)).toMatchObject([{ band: "trusted", dismissed: 0 }]);
  expect((await box.json(["cancel", ids[0]])).status).toBe("blocked");
});

test("a tick proposes a promotion once, and after a refusal only when trust is earned anew", async () => {
  const box = await trusted();
  const [{ id, title }] = await proposed(box);
  expect([title, await proposed(box)]).toEqual([expect.stringContaining("Try a shadow rule"), []]);
  await box.json(["dismiss", id]);
  await earnTrust(box, "b");
  expect(await proposed(box)).toEqual([]);
  await box.json(["dismiss", await box.create(card("unwanted"))]);
  await earnTrust(box, "c");
  expect(await proposed(box)).toHaveLength(1);
});

test("a tick proposes the next step once the person has asked for, and approved, the one that they refused", async () => {
  const box = await trusted();
  await box.json(["dismiss", (await proposed(box))[0].id]);
  const { created } = await box.json(["policy", "scan", "mail"]);
  await box.json(["execute", created[0].id, "--option", "apply_scan_proposal"]);
  expect(await proposed(box)).toMatchObject([{ title: expect.stringContaining("run silently") }]);
  expect(Object.keys((await policy(box)).track_record)).toEqual([card("a").class]);
});

test("a tick scans again when a threshold, a decision or the rules have changed", async () => {
  const box = loop();
  await earnTrust(box, "a");
  expect(await proposed(box)).toEqual([]);
  box.write({ "~/.perseus/config.yaml": "keryx: {warming_approvals: 1, trusted_approvals: 2}\n" });
  await box.json(["execute", (await proposed(box))[0].id, "--option", "apply_scan_proposal"]);
  await box.json(["execute", (await proposed(box))[0].id, "--option", "apply_scan_proposal"]);
  expect(await proposed(box)).toEqual([]);
  const file = "~/.perseus/keryx/policies/keryx-mail.json";
  box.write({
    [file]: box
      .read(file)
      .replace('"active"', '"shadow"')
      .replace(/"version": \d+/, '"version": 9'),
  });
  expect(await proposed(box)).toHaveLength(1);
});

test("a person's `policy revoke` stops the rule before its card is decided, and no tick offers it again", async () => {
  const box = await trusted();
  for (const _ of ["shadow", "active"])
    await box.json(["execute", (await proposed(box))[0].id, "--option", "apply_scan_proposal"]);
  const revoke = ["policy", "revoke", "keryx-mail", "--rule", (await policy(box)).rules[0].id];
  await box.json(revoke, { env: { CLAUDECODE: "1" } });
  const queued = await box.create(card("queued"));
  expect((await box.json(["brief", queued])).by).toBe("policy");
  const { id, status } = await box.json(revoke);
  expect([status, (await box.perseus(["keryx", "brief", queued])).code]).toEqual(["blocked", 1]);
  expect([await box.status(await box.create(card("next"))), await proposed(box)]).toEqual(["blocked", []]);
  await box.json(["execute", id, "--option", "revoke_rule"]);
  expect([(await policy(box)).rules, await proposed(box)]).toEqual([[], []]);
});
