// Writes dist/perseus. `--quick` skips ahead-of-time compilation, for a faster edit loop.
import { join } from "node:path";

const root = join(import.meta.dir, "..");
const mode = process.argv.includes("--quick") ? ["--bytecode", "--format=esm"] : ["--aot", "--trim"];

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
    "--outfile=dist/perseus",
  ],
  { cwd: root, stdio: ["ignore", 2, 2] },
);
process.exit(build.exitCode);
