import { expect, test } from "bun:test";
import { accessibilityViolations, PHONE, scrollsSideways, useBrowser } from "../../support/browser.ts";
import { cardWith, IRREVERSIBLE, optionWith, policyWith, READ_ONLY, ruleWith, useInboxes } from "../cards/inbox.ts";
import { useInboxServers } from "./server.ts";

const open = useBrowser();
const serve = useInboxServers();
const newInbox = useInboxes();

/** Each view, and something that shows that it has loaded. */
const VIEWS = {
  inbox: ".group.urgent",
  log: ".group:text('To review')",
  archive: ".group:text('Archive')",
  policy: "progress",
  sources: ".tiles.wide",
  metrics: ".chart",
};
const WORKER = `const prompt = await Bun.stdin.text();
const isUndo = prompt.includes("Move it back.");
require("node:fs").writeFileSync("filed", String(!isUndo));
console.log(isUndo ? "The receipt is back." : "The receipt is filed.");`;

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const shown = (page, text) => page.getByText(text).first().waitFor();
const opened = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

const settled = (page) => page.locator("[aria-disabled]").first().waitFor({ state: "detached" });
const titles = (page) => page.locator(".row strong").allInnerTexts();

test("a collected card is approved, worked, reviewed and undone", async () => {
  const config = {
    keryx: { collect_own_signals: false, collectors: [{ name: "mail", command: [process.execPath, "collect.js"] }] },
    worker: { command: [process.execPath, "work.js"] },
  };
  const inbox = newInbox({
    "~/.perseus/config.yaml": JSON.stringify(config),
    "collect.js": `console.log(JSON.stringify(${JSON.stringify({ cards: [cardWith(1)], cursor: 1 })}))`,
    "work.js": WORKER,
  });
  const { url, link } = await serve(inbox.box);
  const { page, requests, problems } = await open(link);
  const see = async (text) => {
    await shown(page, text);
    expect(await accessibilityViolations(page)).toEqual([]);
  };
  await see("Nothing needs you");

  await inbox.keryx("collect");
  await see("no rule covers the option");
  await page.getByLabel("Feedback").fill("File it under travel.");
  await press(page, "Approve: File it");
  await shown(page, "Nothing needs you");
  await page.getByRole("link", { name: "Review log" }).click();
  await see("Waiting for a worker");

  await inbox.keryx("work --once");
  await see("Mark reviewed");
  expect(await page.locator(".result").innerText()).toContain("The receipt is filed.");
  expect(inbox.box.read("filed")).toBe("true");

  await press(page, "Undo");
  await see("A worker will reverse it.");
  await press(page, "Yes, undo");
  await page.getByRole("link", { name: "See the card that puts it right" }).click();
  await inbox.keryx("work --once");
  await page.locator(".result", { hasText: "The receipt is back." }).waitFor();
  expect(inbox.box.read("filed")).toBe("false");

  await page.getByRole("link", { name: /^Receipt 1/ }).click();
  await opened(page, "Receipt 1");
  await press(page, "I regret this");
  await press(page, "Yes, record it");
  await shown(page, "Regretted");
  await press(page, "Mark reviewed");
  await opened(page, "Undo: Receipt 1");
  expect(await inbox.track()).toMatchObject({ approved: 1, regret: 1, band: "cold" });
  expect(problems).toEqual([]);
  expect(requests.filter((address) => !address.startsWith(url))).toEqual([]);
});

test("every view is accessible in light, in dark and on a phone", async () => {
  const { url, get } = await serve(newInbox().box, ["demo"]);
  const { id } = (await get("/api/cards")).body.rows[1];
  for (const options of [{}, { colorScheme: "dark" }, { viewport: PHONE }]) {
    const { page, problems } = await open(url, options);
    for (const [view, landmark] of [...Object.entries(VIEWS), [`card/${id}`, ".grave"]]) {
      await page.goto(`${url}/#/${view}`);
      await page.locator(landmark).first().waitFor();
      await page.locator(".loading").waitFor({ state: "detached" });
      const found = [await accessibilityViolations(page), await scrollsSideways(page)];
      expect({ view, found }).toEqual({ view, found: [[], false] });
    }
    if (options.viewport)
      for (const link of await page.locator("nav a, .back").all())
        expect((await link.boundingBox()).height).toBeGreaterThanOrEqual(44);
    await page.keyboard.press("?");
    await opened(page, "Keyboard");
    expect(await accessibilityViolations(page)).toEqual([]);
    expect(problems).toEqual([]);
    await page.close();
  }
});

test("one key approves a mild option, and never an irreversible or floor one", async () => {
  const inbox = newInbox();
  await inbox.add({ urgency: "low" });
  const grave = [await inbox.add({}, { absolute_floor: ["money"] }), await inbox.add({}, IRREVERSIBLE)];
  const { link, get } = await serve(inbox.box);
  const { page } = await open(link);
  for (const { title } of grave.toReversed()) {
    await opened(page, title);
    for (const keys of [
      ["a", "a", "Enter"],
      ["Control+Enter", "Control+Enter", "Escape"],
    ]) {
      await page.keyboard.press(keys[0]);
      await opened(page, "File it?");
      for (const key of keys.slice(1)) await page.keyboard.press(key);
      await page.locator("dialog").waitFor({ state: "detached" });
    }
    await page.keyboard.press("j");
  }
  await opened(page, "Receipt 1");
  await page.keyboard.press("2");
  await shown(page, "Approve: Star it");
  await page.keyboard.press("a");
  await opened(page, "Receipt 2");
  expect((await get("/api/cards")).body.rows.map((row) => row.title)).toEqual(["Receipt 3", "Receipt 2"]);
  await settled(page);
  await page.keyboard.press("a");
  await press(page, "Yes, approve");
  await opened(page, "Receipt 3");
  expect(await inbox.track()).toMatchObject({ approved: 1, overridden: 1 });
});

test("live updates keep the draft, the focus and the row under the pointer", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  const { page } = await open((await serve(inbox.box)).link);
  const [row, field] = [page.getByRole("link", { name: /^Receipt 1/ }), page.locator("textarea")];
  await field.pressSequentially("half a");
  await row.hover();
  const place = await row.boundingBox();
  await inbox.add({ urgency: "urgent" });
  await shown(page, "1 new");
  expect(await row.boundingBox()).toEqual(place);
  await field.hover();
  await page.getByRole("link", { name: /^Receipt 2/ }).waitFor();

  await inbox.keryx(`execute ${id} --option file`);
  await shown(page, "Waiting for a worker");
  await page.keyboard.type(" sentence");
  expect(await field.inputValue()).toBe("half a sentence");
  await page.reload();
  await page.waitForURL(`**/#/log/${id}`);
  expect(await field.inputValue()).toBe("half a sentence");
});

test("card text stays text, and input that is required is asked for", async () => {
  const inbox = newInbox();
  const markup = `<img src=x onerror="alert(1)"> ${"w".repeat(150)}`;
  const { id } = await inbox.add({
    title: markup,
    summary: markup,
    risk: markup,
    source_refs: [{ type: "page", url: "javascript:alert(1)" }],
    options: [optionWith({ label: markup, requires_input: true })],
  });
  const { page, problems } = await open(`${(await serve(inbox.box)).link}#/card/${id}`, { viewport: PHONE });
  await opened(page, markup);
  expect(await page.locator("img, a[href^=javascript]").count()).toBe(0);
  expect(await scrollsSideways(page)).toBe(false);
  await press(page, `Approve: ${markup}`);
  await shown(page, "needs your input");
  expect(problems).toEqual([]);
});

test("a rule is revoked at once, even after a revocation was dismissed", async () => {
  const inbox = newInbox({ "~/.perseus/keryx/policies/keryx-mail.json": policyWith(ruleWith()) });
  await inbox.keryx(`dismiss ${(await inbox.keryx("policy revoke mail --rule r-receipts")).id}`);
  const { page } = await open(`${(await serve(inbox.box)).link}#/policy`);
  await shown(page, "It needs warming confidence, and the class is cold.");
  // With animations stopped, the dialog stays as it is when the second half of a double tap lands on it.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Animation.setPlaybackRate", { playbackRate: 0 });
  await press(page, "Revoke…");
  const { x, y } = await page.getByRole("button", { name: "Yes, revoke" }).boundingBox();
  await page.mouse.click(x + 9, y + 9);
  expect(await page.locator("dialog[open]").count()).toBe(1);
  await devtools.send("Animation.setPlaybackRate", { playbackRate: 1 });
  await press(page, "Yes, revoke");
  await shown(page, "is revoked");
  expect((await inbox.keryx("policy show keryx-mail")).rules).toEqual([]);
});

test("approving the gate of a task is reported as an approval", async () => {
  const inbox = newInbox({
    "~/.perseus/config.yaml": "worker:\n  command: [sh]\n",
    "tasks/task-1.md": "---\nid: task-1\ntitle: Ship it\nstatus: open\napproval: true\n---\n",
  });
  await inbox.box.sh("git init -q && git -c user.name=t -c user.email=t@localhost commit -q --allow-empty -m first");
  expect((await inbox.box.perseus(["agora", "run"])).stdout).toContain("it needs approval");
  const { page } = await open((await serve(inbox.box)).link);
  await press(page, "Approve: Let `agora run` start it");
  await press(page, "Yes, approve");
  await shown(page, "Approved: Let");
});

test("a pick and its feedback outlive a change of card, a reload, a failed run and taking back", async () => {
  const inbox = newInbox();
  await inbox.add();
  const { id } = await inbox.add();
  const { page } = await open((await serve(inbox.box)).link);
  const isAsLeft = async () => {
    await opened(page, "Receipt 2");
    await shown(page, "Approve: Star it");
    expect(await page.getByLabel("Feedback").inputValue()).toBe("In gold.");
  };
  await page.getByRole("radio", { name: /Star it/ }).check();
  await page.getByLabel("Feedback").fill("In gold.");
  for (const key of ["Escape", "j"]) await page.keyboard.press(key);
  await opened(page, "Receipt 1");
  await page.keyboard.press("k");
  await isAsLeft();
  await page.reload();
  await isAsLeft();

  await press(page, "Approve: Star it");
  await press(page, "Take back");
  await isAsLeft();
  await press(page, "Approve: Star it");
  await shown(page, "Approved: Star it");
  await inbox.fail(id);
  await page.getByRole("link", { name: /^Receipt 2/ }).click();
  await shown(page, "This card came back");
  await isAsLeft();
  await press(page, "Approve: Star it");
  await opened(page, "Receipt 1");
  expect((await inbox.keryx(`explain ${id}`)).may_run).toMatchObject({ option: { id: "star" }, feedback: "In gold." });
});

test("keys act only on a card in the results, and Esc clears the search", async () => {
  const inbox = newInbox();
  const [wanted, other] = [await inbox.add({ title: "Rent" }), await inbox.add()];
  const { page } = await open((await serve(inbox.box)).link);
  await opened(page, "Receipt 2");
  const results = Promise.withResolvers();
  await page.route(/q=rent/, (route) => results.promise.then(() => route.continue()));
  const search = page.getByLabel("Search the list");
  await search.fill("rent");
  await page.keyboard.press("Control+Enter");
  results.resolve();
  await opened(page, "Rent");
  await page.keyboard.press("Control+Enter");
  await shown(page, "No card matches");
  expect([await inbox.status(wanted.id), await inbox.status(other.id)]).toEqual(["ready", "blocked"]);
  await page.keyboard.press("Escape");
  await opened(page, "Receipt 2");
  expect(await search.inputValue()).toBe("");
});

test("a double press or tap is one decision, and a slow one shows that it is being sent", async () => {
  const inbox = newInbox();
  for (let made = 0; made < 4; made++) await inbox.add();
  const { page } = await open((await serve(inbox.box)).link, {
    viewport: { width: 1200, height: 900 },
    hasTouch: true,
  });
  await opened(page, "Receipt 4");
  // The page's clock stands still, so that a slow machine cannot stretch the time between two presses.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  const sent = Promise.withResolvers();
  await page.route(/execute$/, (route) => sent.promise.then(() => route.continue()));
  await page.keyboard.press("a");
  await shown(page, "Sending…");
  sent.resolve();
  const pass = async (milliseconds, title) => {
    await shown(page, /^(Approved: File it|Dismissed)\.$/);
    await page.locator(`.row[aria-current]:has-text("${title}")`).waitFor();
    await page.clock.runFor(milliseconds);
    await opened(page, title);
  };
  await pass(250, "Receipt 3");
  await page.keyboard.press("a");
  await page.clock.runFor(1000);
  const { x, y } = await page.getByRole("button", { name: "Dismiss" }).boundingBox();
  await page.touchscreen.tap(x + 9, y + 9);
  await pass(450, "Receipt 2");
  await page.touchscreen.tap(x + 9, y + 9);
  await page.clock.runFor(1000);
  expect((await inbox.keryx("list")).map(({ status }) => status)).toEqual(["blocked", "blocked", "ready"]);
});

test("the archive says what became of each card, the last decided first, and offers what can still be done", async () => {
  const inbox = newInbox({
    "tasks/task-1.md": "---\nid: task-1\ntitle: Ship it\nstatus: blocked\n---\n",
    ".perseus/context.md": "@perseus\n",
  });
  const [failed, undone, silent] = [await inbox.add(), await inbox.add(), await inbox.add({}, READ_ONLY)];
  await inbox.run(silent.id);
  await inbox.keryx(`mark-reviewed ${silent.id}`);
  await inbox.keryx("collect");
  inbox.box.write({ "tasks/task-1.md": "---\nid: task-1\ntitle: Ship it\nstatus: open\n---\n" });
  await inbox.keryx("collect");
  await inbox.keryx(`execute ${undone.id} --option file`);
  await inbox.run(undone.id);
  await inbox.keryx(`execute ${failed.id} --option file`);
  for (const id of [(await inbox.keryx(`undo ${undone.id}`)).undo_task_id, failed.id]) {
    await inbox.fail(id);
    await inbox.keryx(`dismiss ${id}`);
  }
  const paying = await inbox.add({}, { absolute_floor: ["money"] });
  const { url, link } = await serve(inbox.box);
  const { page } = await open(`${link}#/archive/${silent.id}`);
  await press(page, "Should have asked");
  await shown(page, "can still run silently");
  await press(page, "Yes, record it");
  await shown(page, "Regretted");
  expect(await titles(page)).toEqual(["Receipt 1", "Undo: Receipt 2", expect.stringContaining("Ship it"), "Receipt 3"]);
  expect((await page.locator(".row .badge").allInnerTexts()).join()).toBe(
    "Dismissed,Dismissed,Withdrawn,Ran silently,Regretted",
  );

  await page.goto(`${url}/#/archive/${failed.id}`);
  await press(page, "Bring back to the inbox");
  await shown(page, "Approve: File it");
  await page.goto(`${url}/#/log/${undone.id}`);
  await page.getByRole("button", { name: "Undo", exact: true }).waitFor();
  await page.goto(`${url}/#/card/${paying.id}`);
  await opened(page, "Receipt 4");
  expect(await page.locator(".risks").first().locator(".badge").allInnerTexts()).toEqual([
    "Spends money",
    "Cannot be undone",
  ]);
});

test("j goes past the first page, the period outlives a reload, and sources and a broken config say what is wrong", async () => {
  const cards = Array.from({ length: 53 }, (_, index) => cardWith(index + 1));
  const collectors = [{ name: "mail", command: ["cat", "cards.json"], every_minutes: 15 }];
  const inbox = newInbox({
    "~/.perseus/config.yaml": JSON.stringify({ keryx: { collectors } }),
    ".perseus/config.yaml": "keryx:\n  collectors: [{name: ci, command: [sh]}]\n",
    "cards.json": JSON.stringify({ cards }),
  });
  await inbox.keryx("collect mail");
  inbox.wait(9 * 24 * 60);
  const { page } = await open((await serve(inbox.box)).link);
  await page.getByRole("link", { name: /^Receipt 4 / }).click();
  await opened(page, "Receipt 4");
  await page.getByRole("link", { name: /^Receipt 3 / }).waitFor();
  await page.keyboard.press("j");
  await opened(page, "Receipt 3");

  await page.keyboard.press("m");
  await page.getByLabel("Period").selectOption("30");
  await page.reload();
  expect(await page.getByLabel("Period").inputValue()).toBe("30");

  await page.keyboard.press("s");
  await shown(page, "Overdue");
  await shown(page, "Waits for trust");
  expect(await accessibilityViolations(page)).toEqual([]);
  inbox.box.write({ "~/.perseus/config.yaml": "keryx: [\n" });
  await shown(page, /Not live: .*config\.yaml/);
});

test("a waiting assistant offers no approval, a built-in card acts at once, and the cards found are cleared together", async () => {
  const inbox = newInbox({ "tasks/task-1-x.md": "---\nid: task-1\ntitle: Ship\nstatus: blocked\n---\n" });
  for (const number of [1, 2, 3]) await inbox.keryx("create-card -", JSON.stringify(cardWith(number)));
  await inbox.keryx("collect");
  const notification = { session_id: "a", notification_type: "permission_prompt", message: "May I run Bash?" };
  await inbox.box.perseus(["hook", "notify"], { stdin: JSON.stringify(notification) });
  const { page, problems } = await open((await serve(inbox.box)).link);
  await shown(page, "Answer in the assistant’s own window");
  expect(await page.getByRole("button", { name: /^Approve/ }).count()).toBe(0);
  expect(await accessibilityViolations(page)).toEqual([]);
  await inbox.box.perseus(["hook", "post-tool"], { stdin: JSON.stringify(notification) });

  await page.getByRole("link", { name: /^task-1 is blocked/ }).click();
  await press(page, "Approve: Release it");
  await shown(page, "task-1 is open again");
  await settled(page);
  await inbox.keryx(
    "create-card -",
    JSON.stringify(cardWith(4, { title: "Another matter", summary: "Kept.", class: "mail:other" })),
  );
  await page.getByRole("link", { name: /^Receipt 1/ }).click();
  await opened(page, "Receipt 1");
  await press(page, "No longer relevant");
  await settled(page);
  await page.getByRole("searchbox").fill("Receipt");
  await press(page, "Clear 2…");
  expect(await accessibilityViolations(page)).toEqual([]);
  await press(page, "Yes, clear them");
  await shown(page, "Cleared 2 cards");
  await page.getByRole("searchbox").fill("");
  await opened(page, "Another matter");
  expect(await titles(page)).toEqual(["Another matter"]);
  await page.evaluate(() => location.assign("#/archive"));
  await page.locator(".row", { hasText: "No longer relevant" }).nth(2).waitFor();
  expect(problems).toEqual([]);
});
