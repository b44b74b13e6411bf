// Writes dist/perseus. `--quick` skips ahead-of-time compilation, for a faster edit loop.
import { join } from "node:path";
import { compile, ROOT } from "./build/compile.ts";
import { compileOrdered } from "./build/ordered.ts";

const name = process.platform === "win32" ? "perseus.exe" : "perseus";
const path = join(ROOT, "dist", name);
const bytes = await (process.argv.includes("--quick") ? compile(path, { aheadOfTime: false }) : compileOrdered(path));
console.error(`Built dist/${name} (${(bytes / 1e6).toFixed(1)} MB).`);
