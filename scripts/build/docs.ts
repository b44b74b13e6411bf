// Rewrites the generated pages of spec/. With `--check`, exits 1 if any is out of date instead.
import { join } from "node:path";
import { FEATURES } from "../../src/registry.ts";
import { referencePages } from "./reference-pages.ts";

for (const [name, text] of Object.entries(referencePages(FEATURES))) {
  const file = Bun.file(join(import.meta.dir, "../../spec", name));
  if (!process.argv.includes("--check")) await file.write(text);
  else if (!(await file.exists()) || (await file.text()) !== text) {
    console.error(`spec/${name} is out of date: run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
