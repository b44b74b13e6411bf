import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { policyWith, ruleWith, useInboxes } from "./inbox.ts";

const newInbox = useInboxes();
const OWN_POLICY = "~/.perseus/keryx/policies/keryx-mail.json";
const HERMES_POLICY = "~/.hermes/skills/keryx-collector-mail/references/policy.json";

async function approveScan(inbox, from, to) {
  const { proposals, created } = await inbox.keryx("policy scan keryx-mail");
  expect(proposals).toMatchObject([{ class: "mail:receipt", current_state: from, target_state: to }]);
  expect(await inbox.keryx(`execute ${created[0].id} --option apply_scan_proposal`)).toMatchObject({
    action: "applied",
    status: "done",
  });
  return created[0].id;
}

test("a class goes from cold through shadow to silent, back after a regret, and can climb again", async () => {
  const inbox = newInbox();
  await inbox.approve(2);
  expect((await inbox.track()).band).toBe("cold");
  await inbox.approve(7);
  expect((await inbox.track()).band).toBe("warming");
  expect((await inbox.keryx("policy scan keryx-mail")).created).toEqual([]);
  await inbox.approve(1);
  const first = await approveScan(inbox, "none", "shadow");

  const shadowed = await inbox.add();
  expect(shadowed).toMatchObject({ status: "blocked", disposition: "review" });
  await inbox.keryx(`execute ${shadowed.id} --option file`);
  const promotion = await approveScan(inbox, "shadow", "active");

  const [silent, queued] = [await inbox.add(), await inbox.add()];
  expect(silent).toMatchObject({ status: "ready", disposition: "silent" });
  expect(await inbox.keryx(`explain ${silent.id}`)).toMatchObject({
    rule: { id: "r-mail-receipt", approved_by: "User", source_card_id: promotion },
    track_record: { approved: 11 },
    may_run: { by: "policy" },
  });
  await inbox.run(silent.id);

  await inbox.keryx(`regret ${silent.id} --kind should_have_asked`);
  expect((await inbox.keryx(`explain ${queued.id}`)).may_run.reason).toStartWith("it is no longer silent");
  expect((await inbox.add()).disposition).toBe("review");
  await approveScan(inbox, "active", "revoked");
  expect(await inbox.keryx("policy show keryx-mail")).toMatchObject({ version: 4, rules: [] });
  expect(await inbox.keryx("metrics")).toMatchObject({
    counts: { silentExecutions: 1, shadowWouldHave: 1, regrets: 1 },
    shadowAgreementRate: 1,
    silentFailureCount: 1,
  });

  await inbox.approve(10);
  expect(await approveScan(inbox, "none", "shadow")).not.toBe(first);
});

test("dismissed and reviewed cards still count", async () => {
  const inbox = newInbox();
  await inbox.approve(3);
  const [{ id }] = await inbox.keryx("list");
  await inbox.run(id);
  expect((await inbox.keryx(`mark-reviewed ${id}`)).action).toBe("reviewed");
  expect(await inbox.track()).toMatchObject({ band: "warming", approved: 3 });
  await inbox.keryx(`dismiss ${(await inbox.add()).id}`);
  expect(await inbox.track()).toMatchObject({ band: "cold", approved: 3, latest_reset: { kind: "dismissal" } });
});

test("a proposal needs a person, and is applied once", async () => {
  const inbox = newInbox();
  const { id } = await inbox.keryx("policy propose -", policyWith(ruleWith()));
  expect(await inbox.attempt(["policy", "apply", id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no person has approved"),
  });
  await inbox.keryx(`execute ${id} --option approve_rule`);
  await inbox.keryx(
    `execute ${(await inbox.keryx("policy revoke keryx-mail --rule r-receipts")).id} --option revoke_rule`,
  );
  expect(await inbox.keryx(`policy apply ${id}`)).toMatchObject({ action: "already-applied", version: 4 });
  expect((await inbox.keryx("policy show keryx-mail")).rules).toEqual([]);
});

test("a proposal that still waits is not made again when the version moves on", async () => {
  const inbox = newInbox({ [OWN_POLICY]: policyWith(ruleWith(), ruleWith({ id: "r-other", class: "mail:other" })) });
  const { created } = await inbox.keryx("policy scan mail");
  await inbox.keryx(`execute ${created[0].id} --option apply_scan_proposal`);
  expect((await inbox.keryx("policy scan mail")).created).toMatchObject([{ id: created[1].id, created: false }]);
});

test("the thresholds of keryx.config.json count, and a policy in Hermes's folder is used in place", async () => {
  const inbox = newInbox({
    [HERMES_POLICY]: policyWith(ruleWith({ state: "shadow" })),
    "~/.perseus/keryx.config.json": '{"bandThresholds":{"trustedApprovals":2}}',
  });
  await inbox.approve(2);
  await approveScan(inbox, "shadow", "active");
  expect(JSON.parse(inbox.box.read(HERMES_POLICY))).toMatchObject({
    version: 5,
    rules: [{ id: "r-receipts", state: "active" }],
  });
  expect(existsSync(inbox.box.path(OWN_POLICY))).toBe(false);
});

test("a repository cannot supply a policy, even when trusted", async () => {
  const inbox = newInbox({
    "own/skills/keryx-collector-mail/references/policy.json": policyWith(ruleWith()),
    ".perseus/keryx/policies/keryx-mail.json": policyWith(ruleWith()),
  });
  inbox.box.write({ ".perseus/config.yaml": `keryx:\n  hermes_home: ${inbox.box.path("own")}\n  notify_target: x\n` });
  await inbox.box.perseus(["trust", "allow"]);
  expect((await inbox.keryx("policy show keryx-mail")).exists).toBe(false);
});

test("an invalid policy counts as none and is never overwritten", async () => {
  const inbox = newInbox({ [OWN_POLICY]: '{"rules": [' });
  const { id } = await inbox.keryx("policy propose -", policyWith(ruleWith()));
  expect(await inbox.attempt(["execute", id, "--option", "approve_rule"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("cannot change the invalid policy"),
  });
  expect(inbox.box.read(OWN_POLICY)).toBe('{"rules": [');
  inbox.box.write({ [OWN_POLICY]: policyWith() });
  expect((await inbox.keryx(`policy apply ${id}`)).version).toBe(5);
});
