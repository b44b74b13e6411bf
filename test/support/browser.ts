import { afterAll, afterEach } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { findBrowser, NO_BROWSER } from "../../scripts/check/ensure-browser.ts";

/** No name but this machine's resolves, so neither a page nor the browser itself reaches out. */
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

export const PHONE = { width: 360, height: 740 };

export async function launchBrowser(home) {
  const executablePath = await findBrowser();
  if (!executablePath) throw new Error(NO_BROWSER);
  const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home };
  return chromium.launch({ executablePath, args: FLAGS, env });
}

/**
 * Call once in a test file. Gives `open(url, options)`, which takes Playwright's context options and gives the `page`,
 * the `requests` it made, and its `problems`: script errors, policy violations and dialogs.
 */
export function useBrowser() {
  let home = "";
  let browser = null;
  afterEach(async () => {
    for (const context of browser?.contexts() ?? []) await context.close();
  });
  afterAll(async () => {
    await browser?.close();
    if (home) rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  });
  return async (url, options = {}) => {
    home ||= mkdtempSync(join(tmpdir(), "perseus-browser-"));
    browser ??= await launchBrowser(home);
    const page = await (await browser.newContext(options)).newPage();
    const [requests, problems] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => {
      problems.push(`dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    await page.goto(url);
    return { page, requests, problems };
  };
}

/** What axe finds, one line each. It is evaluated from outside, so the page's own policy stays in force. */
export async function accessibilityViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

export function scrollsSideways(page) {
  return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth");
}
