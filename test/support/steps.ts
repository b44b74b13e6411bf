// Watches or kills a command at the steps of its writes, which stepped-run.ts lists.
import { expect } from "bun:test";
import { join } from "node:path";
import { finished } from "./sandbox.ts";

function runStepped(box, args, pattern, count) {
  return finished(box.spawn([process.execPath, join(import.meta.dir, "stepped-run.ts"), pattern, `${count}`, ...args]));
}

/** The steps that a command takes, in order. */
export async function stepsOf(box, args) {
  const { code, stderr } = await runStepped(box, args, "", 0);
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return stderr.match(/(?<=^step: ).*/gm) ?? [];
}

/** Kills a command at the `count`th step that matches. False when it had fewer such steps, and so succeeded. */
export async function killedAt(box, args, count, pattern = "^(?!sql)") {
  const { code, stderr } = await runStepped(box, args, pattern, count);
  if (code !== 0) expect(stderr.trimEnd().split("\n").at(-1)).toStartWith("step: ");
  return code !== 0;
}

/** Calls `attempt` with 1, 2 and so on, for as long as it says that its command was killed. */
export async function atEachStep(attempt) {
  let step = 1;
  while (await attempt(step)) step++;
  // The simplest write has three steps, so fewer means that the kills no longer reach it.
  expect(step).toBeGreaterThan(3);
}
