import { expect, test } from "bun:test";
import { accessibilityViolations, PHONE, scrollsSideways, useBrowser } from "../../support/browser.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import { useServers } from "./servers.ts";

const sandbox = useSandboxes();
const { serve, mock } = useServers();
const open = useBrowser();

async function busyProject() {
  const box = sandbox({
    "package.json": JSON.stringify({ name: "ledger", version: "3.1.4", scripts: { test: "vitest", lint: "biome ci" } }),
    "tasks/task-1-keys.md": "---\nid: task-1\ntitle: Rotate the signing keys\nstatus: blocked\n---\n",
    "tasks/task-2-old.md": "---\nid: task-2\ntitle: Drop the v1 API\nstatus: completed\nclosed: 2025-01-01\n---\n",
    ".perseus/context.md": `@perseus
# Ledger

Double-entry billing, now at @read "package.json" path="version". See the [runbook](https://example.invalid/runbook).

### Project
@project

## Rules
- [x] Amounts are integers in \`cents\`
- [ ] Every migration can be undone

\`\`\`sh
npm run migrate -- --database ledger_development --from 2026-01-01 --to 2026-05-18 --dry-run --verbose --explain-each-step
\`\`\`

@read missing.txt

## Open work
@agora
@waypoint
`,
  });
  await box.perseus(["agora", "add", "Retry failed webhooks with backoff"]);
  await box.perseus(["agora", "claim", "3", "--agent", "codex"]);
  await box.perseus(["agora", "add", "Export invoices as CSV", "--depends-on", "task-3"]);
  await box.perseus([
    "checkpoint",
    "--task",
    "Move refunds to the queue",
    "--status",
    "Half done",
    "--next",
    "Load test",
  ]);
  await box.perseus(["memory", "update"]);
  return box;
}

test("the index shows the project, accessibly, in light and dark and on a phone", async () => {
  const { url } = await serve(await busyProject());
  const grounds = new Set();
  for (const options of [{}, { colorScheme: "dark" }, { viewport: PHONE }]) {
    const { page, problems } = await open(url, options);
    expect(await page.innerText("#context")).toContain("now at 3.1.4");
    expect(await page.innerText("#context header")).toContain("1 warning");
    expect(await page.innerText("#narrative")).toContain("Move refunds to the queue");
    expect(await page.innerText("#tasks li")).toMatch(/Retry failed webhooks.*codex.*in progress/s);
    expect(await page.innerText("#health")).toContain("Drop the v1 API");
    expect(await accessibilityViolations(page)).toEqual([]);
    expect(await scrollsSideways(page)).toBe(false);
    expect(problems).toEqual([]);
    grounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
    const folder = process.env.PERSEUS_TEST_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/index-${Object.keys(options)}.png`, fullPage: true });
  }
  expect(grounds.size).toBe(2);
});

test("every link to a route leads somewhere", async () => {
  const { url, get } = await serve(await busyProject());
  const { page } = await open(url);
  const paths = await page.$$eval("#routes a", (links) => links.map((link) => link.pathname));
  expect(await Promise.all(paths.map(async (path) => (await get(path)).status))).toEqual(Array(7).fill(200));
  await page.click('#routes a[href="./context"]');
  expect(await page.innerText("body")).toContain("# Ledger");
});

test("an empty workspace says how to begin", async () => {
  const { page } = await open((await serve(sandbox())).url);
  for (const command of ["perseus init", "perseus checkpoint", "perseus agora add"]) {
    expect(await page.innerText("main")).toContain(command);
  }
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("users' text stays text, and the page loads nothing", async () => {
  const other = mock(() => new Response(""));
  const markup = `<img src=${other.url}/a onerror=alert(1)><script>alert(2)</script>`;
  const links = "[a](javascript:alert(3)) [b]( JaVa&#115;cript:alert(4)) [c](data:text/html,x) [d](//example.invalid)";
  const box = sandbox({ ".perseus/context.md": `@perseus\n${markup}\n\n${links} ![plan "B"](${other.url}/b)\n` });
  await box.perseus(["agora", "add", markup]);
  await box.perseus(["checkpoint", "--task", markup]);
  const { url } = await serve(box);
  const { page, requests, problems } = await open(url);
  for (const id of ["#context", "#tasks", "#checkpoint"]) expect(await page.innerText(id)).toContain(markup);
  expect(await page.innerText("#context")).toContain('[image: plan "B"]');
  expect(await page.locator("script, img, .prose a[href]").count()).toBe(0);
  expect({ requests, problems, seen: other.seen }).toEqual({ requests: [`${url}/`], problems: [], seen: [] });
  await expect(page.addScriptTag({ content: "window.ran = true" })).rejects.toThrow(/Content Security Policy/);
});

test("a browser gets in with the token as its password, and follows links", async () => {
  const box = sandbox({
    ".perseus/context.md": "@perseus\nHigh tide\n",
    "~/.perseus/config.yaml": 'serve:\n  auth_token: "open: sesame"\n',
  });
  const { url } = await serve(box);
  const { page, requests } = await open(url, { httpCredentials: { username: "anyone", password: "open: sesame" } });
  expect(await page.innerText("#context")).toContain("High tide");
  await page.click('a[href="./api/context"]');
  expect(await page.innerText("body")).toContain('"resolved"');
  expect(requests.join()).not.toContain("sesame");
  const refused = await open(url, { httpCredentials: { username: "open", password: "sesame" } });
  expect(await refused.page.innerText("body")).toContain("unauthorized");
});
