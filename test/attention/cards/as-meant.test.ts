import { expect, test } from "bun:test";
import { NOW } from "../../support/sandbox.ts";
import { READ_ONLY, useInboxes } from "./inbox.ts";

const newInbox = useInboxes();
const EXTERNAL = { blast_radius: "external" };
const mayRun = async (inbox, id) => (await inbox.keryx(`explain ${id}`)).may_run;
const timedOut = async (inbox) => (await inbox.keryx("default-resolve")).resolved.length;

function urgent(after, created_at = "2026-05-01T00:00:00Z") {
  return { urgency: "urgent", created_at, default_on_timeout: { action: "execute_option", option_id: "file", after } };
}

test("approving again after a failure keeps the feedback of that option only", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  await inbox.keryx(`execute ${id} --option star --feedback gold`);
  for (const [again, feedback] of [
    ["star", "gold"],
    ["star --feedback silver", "silver"],
    ["file", null],
  ]) {
    await inbox.fail(id);
    await inbox.keryx(`execute ${id} --option ${again}`);
    expect(await mayRun(inbox, id)).toMatchObject({ feedback });
  }
});

test("an approval that is taken back neither runs nor counts, and a run cannot be taken back", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  await inbox.keryx(`execute ${id} --option file`);
  expect(await inbox.keryx(`cancel ${id}`)).toMatchObject({ status: "blocked", action: "cancelled" });
  expect((await inbox.keryx(`cancel ${id}`)).action).toBe("already-blocked");
  expect(await inbox.track()).toMatchObject({ approved: 0 });
  await inbox.open(({ board }) => board.move(id, { from: ["blocked"], to: "ready" }));
  expect((await mayRun(inbox, id)).allowed).toBe(false);

  await inbox.keryx(`cancel ${id}`);
  await inbox.keryx(`execute ${id} --option star`);
  await inbox.run(id);
  expect(await inbox.track()).toMatchObject({ approved: 0, overridden: 1 });
  await inbox.keryx(`mark-reviewed ${id}`);
  expect(await inbox.attempt(["cancel", id])).toMatchObject({ code: 1, stderr: expect.stringContaining("it is done") });
});

test("taking back a dismissal restores the card and the trust that it cost", async () => {
  const inbox = newInbox();
  await inbox.approve(3);
  const { id } = await inbox.add();
  await inbox.keryx(`dismiss ${id}`);
  await inbox.keryx(`cancel ${id}`);
  expect(await inbox.track()).toMatchObject({ band: "warming", dismissed: 0 });
  await inbox.keryx(`execute ${id} --option file`);
  expect((await mayRun(inbox, id)).allowed).toBe(true);
});

test("a regret stops a card that has yet to run", async () => {
  const inbox = newInbox();
  const [silent, approved] = [await inbox.add({}, READ_ONLY), await inbox.add()];
  await inbox.keryx(`execute ${approved.id} --option file`);
  for (const { id } of [silent, approved]) {
    await inbox.keryx(`regret ${id} --kind should_have_asked`);
    expect(await inbox.status(id)).toBe("blocked");
  }
});

test.each([
  ["PT1H", 60],
  ["2026-05-01T02:00:00Z", 120],
  ["2026-04-01T00:00:00Z", 15],
])("an old card whose default is after %s waits %d minutes from when it is stored", async (after, minutes) => {
  const inbox = newInbox();
  const { id } = await inbox.add(urgent(after), EXTERNAL);
  inbox.wait(minutes - 2);
  expect([await timedOut(inbox), await timedOut(inbox)]).toEqual([0, 1]);
  await inbox.keryx(`cancel ${id}`);
  expect(await timedOut(inbox)).toBe(0);
});

test("a default waits for its push, which says how long in words", async () => {
  const inbox = newInbox({
    "~/.perseus/config.yaml": JSON.stringify({ keryx: { notify_command: ["sh", "-c", "test -e up && cat > told"] } }),
  });
  await inbox.add(urgent("PT90M12S", NOW), EXTERNAL);
  inbox.wait(600);
  inbox.box.write({ up: "" });
  expect(await inbox.keryx("tick")).toMatchObject({ resolved: [], pushes: { sent: { length: 1 } } });
  expect(inbox.box.read("told")).toContain("If unanswered: File it after 1 hour 30 minutes\n");
  inbox.wait(89);
  expect([await timedOut(inbox), await timedOut(inbox)]).toEqual([0, 1]);
});

test("an undo is told what was asked and done, and can be had again after it is dismissed", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  await inbox.keryx(`execute ${id} --option file --feedback under-travel`);
  await inbox.run(id);
  const seen = new Set();
  for (let attempt = 0; attempt < 3; attempt++) {
    const { undo_task_id: undo, status } = await inbox.keryx(`undo ${id}`);
    expect([status, seen.has(undo)]).toEqual(["ready", false]);
    expect((await inbox.keryx(`brief ${undo}`)).prompt).toMatch(/under-travel.*Filed m-1/);
    await inbox.fail(undo);
    await inbox.keryx(`dismiss ${undo}`);
    seen.add(undo);
  }
});

test("an answer needs no worker, and an urgent card that is not pushed is in the digest", async () => {
  const inbox = newInbox();
  const { id } = await inbox.keryx("ask Ship? --choice Yes");
  expect((await inbox.keryx(`execute ${id} --option answer-1`)).status).toBe("done");
  expect(await inbox.keryx(`result ${id}`)).toMatchObject({ state: "answered", choice: "Yes" });
  await inbox.add();
  expect((await inbox.add({ urgency: "urgent" })).disposition).toBe("review");
  expect((await inbox.keryx("digest --preview")).text).toBe("WAITING FOR YOU\n• Receipt 2");
});
