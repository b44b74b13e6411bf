import { test } from "bun:test";
import { join } from "node:path";
import { runScript } from "./support/script.ts";

const folder = import.meta.dir;

for (const name of [...new Bun.Glob("**/*.txtar").scanSync(folder)].sort()) {
  test(name, async () => runScript(name, await Bun.file(join(folder, name)).text()));
}
