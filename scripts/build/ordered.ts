// Compiles twice: first a binary that records which code the commonest calls use, then one with that code side by side.
// Once the system has read the binary back from disk, as after a restart, that shortens a render by 5%.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { compile } from "./compile.ts";

const SOURCE = `@perseus

@prompt
Fresh values.
@end

# Shop on @date

@waypoint
@read package.json path="name"
@read app.yaml path="port"
@read Cargo.toml path="package.name"
@read .env key="STAGE"
@env STAGE fallback="none"
@if file.exists "guide.md"
@include guide.md
@endif
@list .
@tree .
`;

const PROJECT: Record<string, string> = {
  ".git/HEAD": "ref: refs/heads/main\n",
  ".perseus/config.yaml": "render:\n  max_parallel: 8\n",
  ".perseus/context.md": SOURCE,
  ".perseus/stores.md": '@perseus\n@project\n@skills\n@agora\n@health\n@memory\n@inbox\n@vault query="cart"\n',
  ".env": "STAGE=test\n",
  "app.yaml": "port: 80\n",
  "Cargo.toml": '[package]\nname = "shop"\n',
  "guide.md": "# Guide\n",
  "package.json": '{"name": "shop", "scripts": {"test": "true"}}',
  "skills/cart/SKILL.md": "---\nname: cart\ndescription: Change the cart\n---\n",
};

/** Most frequent first. */
const CALLS = [
  ["render", ".perseus/context.md"],
  ["hook", "prompt", "--host", "claude-code"],
  ["hook", "session-start", "--host", "claude-code"],
  ["checkpoint", "--task", "Change the cart"],
  ["suggest", "change the cart"],
  ["vault", "search", "who owns the cart"],
  ["render", ".perseus/stores.md", "-o", "AGENTS.md"],
];

function recordOrders(binary: string, folder: string): string[] {
  const [cwd, home] = [join(folder, "project"), join(folder, "home")];
  for (const [name, text] of Object.entries(PROJECT)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const run = (args: string[], index: number): string => {
    const order = join(folder, `${index}.order`);
    const env = { HOME: home, TZ: "UTC", BUN_AOT_ORDER_OUT: order };
    const stdin = Buffer.from(JSON.stringify({ session_id: crypto.randomUUID(), cwd, prompt: "who owns the cart?" }));
    const { exitCode, stderr } = Bun.spawnSync([binary, ...args], { cwd, env, stdin });
    if (exitCode !== 0) throw new Error(`perseus ${args.join(" ")} failed while its order was recorded:\n${stderr}`);
    return order;
  };
  // The first round makes the stores and indexes that an ordinary call finds in place.
  [["vault", "add", "Billing owns the cart"], ...CALLS].forEach(run);
  return CALLS.map(run);
}

/** Machine code for this platform. Gives the size in bytes. */
export async function compileOrdered(outfile: string): Promise<number> {
  // The recorder has been tried on Linux alone.
  if (process.platform !== "linux") return compile(outfile, { aheadOfTime: true });
  const folder = mkdtempSync(join(tmpdir(), "perseus-order-"));
  // Beside the result, since programs may not be allowed to run from the temporary folder.
  const recorder = `${outfile}-recorder-${process.pid}`;
  try {
    await compile(recorder, { aheadOfTime: true, extra: { aotRecordOrder: true } });
    return await compile(outfile, { aheadOfTime: true, extra: { aotOrder: recordOrders(recorder, folder) } });
  } finally {
    for (const path of [folder, recorder]) rmSync(path, { recursive: true, force: true });
  }
}
