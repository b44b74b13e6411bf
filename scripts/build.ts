// Writes dist/perseus. `--quick` skips ahead-of-time compilation, for a faster edit loop.
import { join } from "node:path";
import { compile, ROOT } from "./compile.ts";

const name = process.platform === "win32" ? "perseus.exe" : "perseus";
const bytes = await compile(join(ROOT, "dist", name), { aheadOfTime: !process.argv.includes("--quick") });
console.error(`Built dist/${name} (${(bytes / 1e6).toFixed(1)} MB).`);
