import { existsSync } from "node:fs";
import { join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const PLAYWRIGHT = join(import.meta.dir, "../../node_modules/playwright-core/cli.js");

export const NO_BROWSER =
  "the browser tests need Chromium: install it, or set PERSEUS_TEST_BROWSER to the path of Chromium or Chrome";

export async function findBrowser(): Promise<string | undefined> {
  const named = process.env.PERSEUS_TEST_BROWSER;
  if (named) return existsSync(named) ? named : undefined;
  const installed = NAMES.map((name) => Bun.which(name)).find(Boolean);
  return installed ?? [MAC_CHROME, (await import("playwright-core")).chromium.executablePath()].find(existsSync);
}

function succeeds(...argv: string[]): boolean {
  console.error(`Installing a browser for the tests: ${argv.join(" ")}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return Bun.spawnSync(argv, { env, stdio: ["ignore", "ignore", "inherit"] }).success;
}

/** Ubuntu has apt-get too, but its `chromium` is only a pointer to a snap. */
async function isRootOnDebian(): Promise<boolean> {
  if (process.getuid?.() !== 0 || !existsSync("/etc/os-release")) return false;
  return /^ID="?debian"?$/m.test(await Bun.file("/etc/os-release").text());
}

/** Installs Chromium unless one is there. If that fails, the browser tests do, with `NO_BROWSER`. */
export async function ensureBrowser(): Promise<void> {
  if (process.env.PERSEUS_TEST_BROWSER || (await findBrowser())) return;
  if (await isRootOnDebian()) {
    const apt = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"];
    succeeds(...apt, "update");
    succeeds(...apt, "install", "-y", "--no-install-recommends", "chromium", "fonts-dejavu-core");
  } else succeeds("node", PLAYWRIGHT, "install", "--no-shell", "chromium");
  if (!(await findBrowser())) console.error(`The install failed, and ${NO_BROWSER}.`);
}
