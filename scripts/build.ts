// Writes dist/perseus. `--quick` skips ahead-of-time compilation, for a faster edit loop.
// `--ordered` lays the code out as a release does, which takes a second compilation.
import { join } from "node:path";
import { compile, ROOT } from "./build/compile.ts";
import { compileOrdered } from "./build/ordered.ts";

const name = process.platform === "win32" ? "perseus.exe" : "perseus";
const path = join(ROOT, "dist", name);
const aheadOfTime = !process.argv.includes("--quick");
const bytes = await (process.argv.includes("--ordered") ? compileOrdered(path) : compile(path, { aheadOfTime }));
console.error(`Built dist/${name} (${(bytes / 1e6).toFixed(1)} MB).`);
