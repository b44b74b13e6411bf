// The build embeds the result as text. Run from source, the server calls this itself.
import { join } from "node:path";

/** The inbox's browser code as one script. */
export function bundleInbox(): string {
  const build = Bun.spawnSync([process.execPath, "build", "main.tsx", "--target=browser", "--production"], {
    cwd: join(import.meta.dir, "../../src/attention/web/browser"),
    stdio: ["ignore", "pipe", "pipe"],
  });
  if (build.exitCode !== 0) throw new Error(`the inbox page does not build:\n${build.stderr}`);
  return build.stdout.toString();
}
