// Runs the tests, passing on its arguments, and closes with one plain line of totals.
// Files run side by side, one to a core, so a test keeps to its own sandbox and takes no fixed port.
import { join } from "node:path";
import { ensureBrowser } from "./ensure-browser.ts";

const TEST_TIMEOUT_MS = 120_000;

await ensureBrowser();

const tests = Bun.spawn(
  [process.execPath, "test", "--parallel", `--timeout=${TEST_TIMEOUT_MS}`, ...process.argv.slice(2)],
  {
    cwd: join(import.meta.dir, "../.."),
    stdio: ["ignore", "inherit", "pipe"],
  },
);
const chunks: Uint8Array[] = [];
for await (const chunk of tests.stderr) {
  process.stderr.write(chunk);
  chunks.push(chunk);
}
const output = Bun.stripANSI(Buffer.concat(chunks).toString());
const total = (word: string): string => [...output.matchAll(new RegExp(`^ *(\\d+) ${word}$`, "gm"))].at(-1)?.[1] ?? "0";
console.log(`${total("pass")} passed, ${total("fail")} failed, ${total("skip")} skipped`);
process.exitCode = await tests.exited;
