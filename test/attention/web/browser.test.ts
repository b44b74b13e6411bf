import { expect, test } from "bun:test";
import { accessibilityViolations, PHONE, scrollsSideways, useBrowser } from "../../support/browser.ts";
import { cardWith, IRREVERSIBLE, optionWith, policyWith, ruleWith, useInboxes } from "../cards/inbox.ts";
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
const isUndo = prompt.includes("Move it back.") && !prompt.includes("under travel");
require("node:fs").writeFileSync("filed", String(!isUndo));
console.log(isUndo ? "The receipt is back." : "The receipt is filed.");`;

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const shown = (page, text) => page.getByText(text).first().waitFor();
const opened = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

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

test("a rule is revoked through a card", async () => {
  const inbox = newInbox({ "~/.perseus/keryx/policies/keryx-mail.json": policyWith(ruleWith()) });
  const { page } = await open(`${(await serve(inbox.box)).link}#/policy`);
  await press(page, "Revoke…");
  await press(page, "Approve: Revoke the rule");
  await shown(page, "The policy is updated");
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
  expect(await page.locator(".notices p").innerText()).toStartWith("Approved: Let");
});
