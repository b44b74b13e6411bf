// Writes dist/perseus. `--quick` skips ahead-of-time compilation, for a faster edit loop.
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dir, "..");
const extension = process.platform === "win32" ? ".exe" : "";
const compiled = join(root, "dist", `compiled${extension}`);
// Only English locale data is used (for the names of time zones), and the rest weighs 5 MB.
const mode = process.argv.includes("--quick")
  ? ["--bytecode", "--format=esm"]
  : ["--aot", "--trim", "--trim-locales=en", "--no-compile-function-source"];

// Without these two, a cloned repository's .env could open the shell gate and its bunfig.toml could run code.
const NO_AUTOLOAD = ["--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];

const build = Bun.spawnSync(
  [
    process.execPath,
    "build",
    "--compile",
    "--splitting",
    ...mode,
    ...NO_AUTOLOAD,
    "src/main.ts",
    `--outfile=${compiled}`,
  ],
  { cwd: root, stdio: ["ignore", "pipe", "pipe"] },
);
if (build.exitCode !== 0) {
  console.error(`${build.stdout}${build.stderr}`);
  process.exit(1);
}

// The compiler patches its output in place, and Linux maps such a file in small pages, which adds 2 ms to every
// start. Written once from front to back, it behaves like the copy that a user downloads.
const bytes = readFileSync(compiled);
rmSync(compiled);
writeFileSync(compiled, bytes, { mode: 0o755 });
renameSync(compiled, join(root, "dist", `perseus${extension}`));
console.error(`Built dist/perseus${extension} (${(bytes.length / 1e6).toFixed(1)} MB).`);
