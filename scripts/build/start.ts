// Renders this repository's own context with the built binary. A script, because shells disagree on `dist/perseus`.
import { join } from "node:path";

const root = join(import.meta.dir, "../..");
const render = Bun.spawnSync(
  [join(root, "dist", "perseus"), "render", "templates/self/context.md", "--workspace", "."],
  {
    cwd: root,
    stdio: ["ignore", "inherit", "inherit"],
  },
);
process.exit(render.exitCode);
