import { expect, test } from "bun:test";
import { POLICY, policyWith, READ_ONLY, ruleWith, useInboxes } from "../cards/inbox.ts";

const newInbox = useInboxes();
const QUICK_TRUST = { "~/.perseus/config.yaml": "keryx:\n  trusted_approvals: 2\n  warming_approvals: 1\n" };
const scan = async (inbox) => (await inbox.keryx("policy scan mail")).created;
const revoke = async (inbox) => (await inbox.keryx("policy revoke mail --rule r-receipts")).id;
const show = (inbox) => inbox.keryx("policy show mail");

/** A trusted class under a shadow rule, and the waiting proposal to make that rule active. */
async function withPromotion() {
  const inbox = newInbox({ ...QUICK_TRUST, [POLICY]: policyWith(ruleWith({ state: "shadow" })) });
  await inbox.approve(2);
  return { inbox, id: (await scan(inbox))[0].id };
}

test("a dismissed revocation or promotion can be asked for again", async () => {
  const { inbox, id } = await withPromotion();
  await inbox.keryx(`dismiss ${id}`);
  const [again] = await scan(inbox);
  expect(again).toMatchObject({ status: "blocked", created: true });
  expect(await scan(inbox)).toMatchObject([{ id: again.id, created: false }]);
  for (let attempt = 0; attempt < 2; attempt++) await inbox.keryx(`dismiss ${await revoke(inbox)}`);
  await inbox.keryx(`execute ${await revoke(inbox)} --option revoke_rule`);
  expect((await show(inbox)).rules).toEqual([]);
});

test.each([
  ["a revocation", async (inbox) => inbox.keryx(`execute ${await revoke(inbox)} --option revoke_rule`)],
  ["a dismissal", async (inbox) => inbox.keryx(`dismiss ${(await inbox.add()).id}`)],
  ["a regret", async (inbox) => inbox.keryx(`regret ${(await inbox.add()).id} --kind should_have_asked`)],
  ["an override", async (inbox) => inbox.keryx(`execute ${(await inbox.add()).id} --option star`)],
])("%s withdraws the promotion that it voids", async (_name, act) => {
  const { inbox, id } = await withPromotion();
  await act(inbox);
  expect(await inbox.status(id)).toBe("archived");
  expect((await inbox.attempt(["execute", id, "--option", "apply_scan_proposal"])).code).toBe(1);
  expect((await show(inbox)).rules.map(({ state }) => state)).not.toContain("active");
});

test("a revocation withdraws a proposal from a file too", async () => {
  const { inbox } = await withPromotion();
  const { id } = await inbox.keryx("policy propose -", policyWith(ruleWith()));
  await inbox.keryx(`execute ${await revoke(inbox)} --option revoke_rule`);
  expect(await inbox.status(id)).toBe("archived");
});

test("a promotion does not bring back a rule that was deleted from the file", async () => {
  const { inbox, id } = await withPromotion();
  inbox.box.write({ [POLICY]: policyWith() });
  expect((await inbox.attempt(["execute", id, "--option", "apply_scan_proposal"])).stderr).toContain("was revoked");
  expect([(await show(inbox)).rules, await inbox.status(id)]).toEqual([[], "archived"]);
});

test.each([
  ["affect others", {}, { blast_radius: "external" }],
  ["spend money", {}, { absolute_floor: ["money"] }],
  ["ask for review", { proposed_disposition: "review" }, {}],
  ["are read-only", { proposed_disposition: "review" }, READ_ONLY],
])("no rule is offered for cards that %s", async (_name, fields, option) => {
  const inbox = newInbox(QUICK_TRUST);
  for (let made = 0; made < 2; made++)
    await inbox.keryx(`execute ${(await inbox.add(fields, option)).id} --option file`);
  expect([(await inbox.track()).band, await scan(inbox)]).toEqual(["trusted", []]);
  inbox.box.write({ [POLICY]: policyWith(ruleWith()) });
  expect((await show(inbox)).not_in_force["r-receipts"]).toContain("covers none");
});

test("the policy says why a class is not trusted and why its rule is not in force", async () => {
  const inbox = newInbox({ ...QUICK_TRUST, [POLICY]: policyWith(ruleWith({}, { min_confidence: "trusted" })) });
  const text = async () => (await inbox.attempt(["policy", "show", "mail"])).stdout;
  await inbox.keryx(`execute ${(await inbox.add()).id} --option star`);
  await inbox.approve(1);
  expect(await text()).toContain("it needs 1 more approval, and");
  await inbox.approve(4);
  expect(await text()).toContain("because you picked another option in 1 of 6, over the 15% allowed");
  expect(await text()).toContain("not in force: it needs trusted confidence, and the class is warming");
  await inbox.approve(1);
  expect(await text()).not.toMatch(/not in force|not trusted/);
});
