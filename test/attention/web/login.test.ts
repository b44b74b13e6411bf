import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROUTES } from "../../../src/attention/web/routes.ts";
import { sha256 } from "../../../src/text/scalars.ts";
import { accessibilityViolations, PHONE, scrollsSideways, useBrowser } from "../../support/browser.ts";
import { ROOT } from "../../support/sandbox.ts";
import { useInboxes } from "../cards/inbox.ts";
import { useInboxServers } from "./server.ts";

const open = useBrowser();
const serve = useInboxServers();
const newInbox = useInboxes();

const ask = (address, init = {}) => fetch(address, { proxy: false, redirect: "manual", ...init });
const status = async (url, headers) => (await ask(`${url}/api/tasks`, { headers })).status;
const cookieOf = (response) => response.headers.get("set-cookie")?.split(";")[0];
const login = async (box, flags, env = {}) => (await box.perseus(["keryx", "login", ...flags], { env })).stdout.trim();
const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

test("without a login every route but health gives 401, and the card stays", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  const { url, get } = await serve(inbox.box);
  for (const route of [...Object.keys(ROUTES), "GET /api/absent", "POST /api/health"]) {
    const [method, path] = route.replace(":name", id).split(" ");
    const body = method === "POST" ? '{"option_id":"file"}' : undefined;
    const response = await ask(url + path, { method, body, headers: { "content-type": "application/json" } });
    expect([route, response.status, (await response.json()).error.code]).toEqual([route, 401, "UNAUTHORIZED"]);
  }
  expect((await ask(`${url}/api/health`)).status).toBe(200);
  expect((await get(`/api/cards/${id}`)).body.status).toBe("blocked");
});

test("a link works once, a secret counts only as its own kind, and none is stored", async () => {
  const { box } = newInbox();
  const { url, link } = await serve(box);
  const code = new URL(link).searchParams.get("code");
  const token = await login(box, ["--token"]);
  expect(await status(url, { authorization: `Bearer ${code}` })).toBe(401);
  expect((await ask(`${url}/login?code=${token}`)).status).toBe(401);
  expect(cookieOf(await ask(link, { method: "HEAD" }))).toBeUndefined();

  const answers = await Promise.all([ask(link), ask(link), ask(link)]);
  expect(answers.map((answer) => answer.status).sort()).toEqual([303, 401, 401]);
  const cookie = answers.map(cookieOf).find(Boolean);
  expect(await status(url, { cookie })).toBe(200);
  expect(await status(url, { cookie: `${cookie}0` })).toBe(401);
  expect((await ask(link, { headers: { cookie } })).status).toBe(303);

  const folder = join(box.state, "keryx/logins");
  for (const name of readdirSync(folder)) {
    const stored = name + readFileSync(join(folder, name), "utf8");
    for (const secret of [code, token, cookie.split("=")[1]]) expect(stored).not.toContain(secret);
    if (process.platform !== "win32") expect(statSync(join(folder, name)).mode & 0o077).toBe(0);
  }
  await box.perseus(["keryx", "logout"]);
  expect([await status(url, { cookie }), await status(url, { authorization: `Bearer ${token}` })]).toEqual([401, 401]);
});

test("a link lapses in an hour, a cookie outlives its server, and a stored token of version 1 opens", async () => {
  const { box } = newInbox();
  const cookie = cookieOf(await ask((await serve(box)).link));
  const { url } = await serve(box, ["serve"], { PERSEUS_NOW: "2027-05-18T09:30:00Z" });
  expect(await status(url, { cookie })).toBe(200);
  const madeAt = (time) => login(box, ["--url", url], { PERSEUS_NOW: `2027-05-18T${time}:00Z` });
  expect((await ask(await madeAt("08:29"))).status).toBe(401);
  expect((await ask(await madeAt("08:31"))).status).toBe(303);
  const stored = readFileSync(join(ROOT, "test/fixtures/attention/login-v1.json"));
  box.write({ [`~/.perseus/keryx/logins/${sha256("kept")}.json`]: stored });
  box.write({ [`~/.perseus/keryx/logins/${sha256("torn")}.json`]: stored.subarray(0, 20) });
  expect(await status(url, { authorization: "Bearer kept" })).toBe(200);
  expect(await status(url, { authorization: "Bearer torn" })).toBe(401);
});

test("an assistant's server prints no link and obeys the person, whose links name the address of pushes", async () => {
  const inbox = newInbox({ "~/.perseus/config.yaml": "keryx:\n  inbox_url: https://inbox.example/keryx/\n" });
  const { id } = await inbox.add();
  const { link, post } = await serve(inbox.box, ["serve"], { CLAUDECODE: "1" });
  expect(link).toBeUndefined();
  expect((await post(`/api/tasks/${id}/dismiss`)).body.action).toBe("archived");
  for (const flags of [[], ["--token"]]) expect(await login(inbox.box, flags, { CLAUDECODE: "1" })).toBe("");
  for (const made of [(await serve(inbox.box)).link, await login(inbox.box, [])])
    expect(made).toStartWith("https://inbox.example/keryx/login?code=");
  expect((await inbox.box.perseus(["keryx", "login", "--url", "localhost:4173"])).code).toBe(2);
});

test("a push's link tells a logged-out browser what to run, and opens the card once that is done", async () => {
  const inbox = newInbox();
  const { id } = await inbox.add();
  const { url } = await serve(inbox.box);
  const pushed = `${url}/#/card/${id}`;
  const { page } = await open(pushed, { viewport: PHONE });
  await heading(page, "This browser is not logged in");
  expect([await accessibilityViolations(page), await scrollsSideways(page)]).toEqual([[], false]);
  const [, ...words] = (await page.locator(".command").innerText()).split(" ");
  const link = (await inbox.box.perseus(words)).stdout.trim();

  const tab = await page.context().newPage();
  await tab.goto(link);
  await heading(page, "Receipt 1");
  expect(tab.url()).not.toContain("code=");
  expect(await tab.evaluate("document.cookie")).toBe("");
  const [cookie] = await page.context().cookies();
  expect(cookie.expires * 1000 - Date.now()).toBeGreaterThan(365 * 24 * 3600 * 1000);
  await heading((await open(link)).page, "This link was used already, or has expired");

  // `localhost` is another site than 127.0.0.1, as a chat's page would be.
  await tab.goto(`${url.replace("127.0.0.1", "localhost")}/api/health`);
  await tab.evaluate(`location.assign(${JSON.stringify(pushed)})`);
  await heading(tab, "Receipt 1");

  await inbox.keryx("logout");
  await heading(page, "This browser is not logged in");
  expect(await page.getByText("Receipt 1").count()).toBe(0);
});
