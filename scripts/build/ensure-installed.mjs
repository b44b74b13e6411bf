// Installs the pinned dependencies, Bun among them, unless they are already there. Plain Node runs this.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

function succeeds(commandLine, stdio) {
  return spawnSync(commandLine, { cwd: root, stdio, shell: true }).status === 0;
}

function isInstalled([name, version]) {
  const folder = join(root, "node_modules", name);
  return existsSync(join(folder, "package.json")) && manifestOf(folder).version === version;
}

const { dependencies, devDependencies } = manifestOf(root);
if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  const install = succeeds("npm --version", "ignore")
    ? "npm ci --include=dev --no-audit --no-fund"
    : "bun install --no-save";
  if (!succeeds(install, ["ignore", 2, 2])) process.exit(1);
  // Bun's package puts its binary in place with an install script, which some npm set-ups skip.
  const bun = join("node_modules", ".bin", "bun");
  if (!succeeds(`${bun} --version`, "ignore") && !succeeds("node node_modules/bun/install.js", "inherit"))
    process.exit(1);
}
