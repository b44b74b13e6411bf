#!/usr/bin/env node
// The `perseus` command of an npm install. It compiles the binary at its first start, because npm may skip install
// scripts. It never runs Bun in the user's folder, where Bun would load a `.env` and a `bunfig.toml`.
import { spawn, spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SUFFIX = process.platform === "win32" ? ".exe" : "";

function fail(message) {
  console.error(`perseus: ${message}`);
  process.exit(1);
}

/** In the package, which an upgrade replaces. If root installed that, in the user's cache, under this install's name. */
function binaryPath() {
  const inPackage = join(ROOT, "dist", `perseus${SUFFIX}`);
  if (existsSync(inPackage)) return inPackage;
  try {
    accessSync(ROOT, constants.W_OK);
    return inPackage;
  } catch {
    const { ino, mtimeMs } = statSync(join(ROOT, "package.json"));
    const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
    return join(cache, "perseus", `${ino}-${Math.floor(mtimeMs)}`, `perseus${SUFFIX}`);
  }
}

/** Bun's install script moves the program out of its platform's package, so it may be in either place. */
function findBun() {
  const manifest = createRequire(import.meta.url).resolve("bun/package.json");
  const scopes = createRequire(manifest)
    .resolve.paths("@oven/bun")
    .map((modules) => join(modules, "@oven"));
  const unmoved = scopes
    .filter(existsSync)
    .flatMap((scope) => readdirSync(scope).map((name) => join(scope, name, "bin", `bun${SUFFIX}`)));
  const { version } = createRequire(manifest)(manifest);
  const isPinnedBun = (path) => spawnSync(path, ["--version"], { cwd: ROOT }).stdout?.toString().trim() === version;
  return [join(dirname(manifest), "bin", "bun.exe"), ...unmoved].find(isPinnedBun);
}

function build(binary) {
  const bun = findBun() ?? fail("Bun is missing for this platform. Install again without --omit=optional.");
  console.error(`Compiling ${binary}. This happens once.`);
  mkdirSync(dirname(binary), { recursive: true });
  const compiler = join(ROOT, "scripts/build/compile.ts");
  const { status } = spawnSync(bun, [compiler, binary], { cwd: dirname(binary), stdio: ["ignore", 2, 2] });
  if (status !== 0) fail("the binary did not compile. Install a release instead.");
}

const binary = binaryPath();
if (!existsSync(binary)) build(binary);

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot start ${binary} (${error.code}). Delete it and try again.`));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal).kill(process.pid, signal);
});
