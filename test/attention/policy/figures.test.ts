import { expect, test } from "bun:test";
import { listRecords } from "../../../src/attention/cards/store.ts";
import { activity } from "../../../src/attention/web/overviews.ts";
import { POLICY, policyWith, READ_ONLY, ruleWith, useInboxes } from "../cards/inbox.ts";

const newInbox = useInboxes();
const today = (inbox) => inbox.open(async (opened) => activity(await listRecords(opened), 1, opened.ctx).days[0]);

test("only a card that ran without the person is a silent run", async () => {
  const inbox = newInbox({ [POLICY]: policyWith(ruleWith()), "~/.perseus/config.yaml": "worker:\n  command: [sh]\n" });
  const add = async () => (await inbox.add()).id;
  // Cards 1 to 3 wait, and their approvals bring the rule into force.
  await inbox.approve(3);
  for (const { id } of await inbox.keryx("list")) await inbox.run(id);
  const [safe, regretted, failed, cancelled, stopped] = [
    await add(),
    await add(),
    await add(),
    await add(),
    await add(),
  ];
  // Silent run 1, which is safe.
  await inbox.run(safe);
  // Silent run 2 fails. The run that the person then approves is approval 4, and not silent.
  await inbox.fail(failed);
  await inbox.keryx(`execute ${failed} --option file`);
  await inbox.run(failed);
  // Taken back before it ran, so it waits.
  await inbox.keryx(`cancel ${cancelled}`);
  // Silent run 3, with one regret that is clicked twice.
  await inbox.run(regretted);
  for (const action of ["recorded", "already-recorded"])
    expect((await inbox.keryx(`regret ${regretted} --kind should_have_asked`)).action).toBe(action);
  // That regret stops the queued card, so it waits.
  expect((await inbox.attempt(["work", "--once"])).stdout).toContain(`${stopped} needs review: it was not run`);
  // Still queued.
  await inbox.add({}, READ_ONLY);

  expect(await inbox.keryx("metrics")).toMatchObject({
    counts: { tasks: 9, silentExecutions: 3, humanApprovals: 4, regrets: 1, outcomes: 6 },
    autonomousSafeCompletionRate: 1 / 3,
    silentFailureCount: 1,
    escalationRegret: { should_have_asked: 1, should_have_acted: 0 },
  });
  expect(await today(inbox)).toMatchObject({ silent: 3, queued: 1, review: 5, interrupt: 0 });
  expect((await inbox.track()).regret).toBe(1);
});

test("one approval and four dismissals under a shadow rule are 20% agreement", async () => {
  const inbox = newInbox({ [POLICY]: policyWith(ruleWith({ state: "shadow" })) });
  await inbox.approve(3);
  const ids = [];
  // Six are in shadow, and one of them is never decided. The rule would not have run a seventh that asks for review.
  for (let made = 0; made < 6; made++) ids.push((await inbox.add()).id);
  const asking = await inbox.add({ proposed_disposition: "review" });
  inbox.wait(24 * 60);
  for (const id of [asking.id, ids[0]]) await inbox.keryx(`execute ${id} --option file`);
  for (const id of ids.slice(1, 5)) await inbox.keryx(`dismiss ${id}`);
  expect(await inbox.keryx("metrics")).toMatchObject({ counts: { shadowWouldHave: 6 }, shadowAgreementRate: 1 / 5 });
  // The last hour holds the decisions, though the cards are a day old.
  expect(await inbox.keryx("metrics --window 1h")).toMatchObject({
    counts: { shadowWouldHave: 0, humanApprovals: 2, dismissals: 4 },
    shadowAgreementRate: 1 / 5,
  });
});

test("proposals, undos, retries and decisions that were taken back are not approvals", async () => {
  const inbox = newInbox();
  const [first, second, third] = [(await inbox.add()).id, (await inbox.add()).id, (await inbox.add()).id];
  // One approval, though it is given twice and then undone.
  await inbox.keryx(`execute ${first} --option file`);
  await inbox.fail(first);
  await inbox.keryx(`execute ${first} --option file`);
  await inbox.run(first);
  await inbox.keryx(`undo ${first}`);
  // One override.
  await inbox.keryx(`execute ${second} --option star`);
  // Nothing.
  for (const line of [`execute ${third} --option file`, `cancel ${third}`, `dismiss ${third}`, `cancel ${third}`])
    await inbox.keryx(line);
  const proposal = await inbox.keryx("policy propose -", policyWith(ruleWith()));
  await inbox.keryx(`execute ${proposal.id} --option approve_rule`);
  await inbox.keryx(`dismiss ${(await inbox.keryx("policy revoke mail --rule r-receipts")).id}`);

  expect(await inbox.keryx("metrics")).toMatchObject({
    counts: { humanApprovals: 1, overrides: 1, dismissals: 0, outcomes: 1 },
    overrideRate: 1 / 2,
  });
  expect(await today(inbox)).toMatchObject({ review: 3 });
});
