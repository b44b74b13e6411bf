// A disk's clock moves in ticks, of two seconds on FAT, so two changes within one tick leave the same times.
import { afterEach, expect, setSystemTime, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { run } from "../../src/cli/run.ts";
import { FEATURES } from "../../src/registry.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const { statSync } = fs;
const TICKS = [
  ["a fine clock", 1_800_000_000_123, 10],
  ["a clock of whole seconds", 1_800_000_000_000, 1900],
];

/** Every file and folder has last changed at `tick`, whatever is done to it, and that was `elapsed` ms ago. */
function stopDiskClock(tick, elapsed) {
  setSystemTime(tick + elapsed);
  spyOn(fs, "statSync").mockImplementation((...args) => {
    const facts = statSync(...args);
    return facts && Object.assign(facts, { mtimeMs: tick, ctimeMs: tick });
  });
}

afterEach(() => {
  fs.statSync.mockRestore();
  setSystemTime();
});

/** Always in this process, which alone has the stopped clock. */
async function printed(box, ...args) {
  const parts = [];
  const print = (text) => parts.push(text);
  await run(args, { cwd: box.cwd, env: box.env, stdout: print, stderr: print, isTerminal: () => false }, FEATURES);
  return parts.join("");
}

test.each(TICKS)("on %s, a note that is edited in the tick of its indexing is read again", async (_, tick, elapsed) => {
  const box = sandbox({ "~/.perseus/memory/vault/a.md": "otter" });
  stopDiskClock(tick, elapsed);
  expect(await printed(box, "vault", "search", "otter")).toContain("(`a`)");
  box.write({ "~/.perseus/memory/vault/a.md": "stoat" });
  expect(await printed(box, "vault", "search", "stoat")).toContain("(`a`)");
});

test.each(TICKS)("on %s, a checkpoint that is added in the tick of a listing is found", async (_, tick, elapsed) => {
  const box = sandbox();
  const saved = (minute, task, workspace) => ({
    [`~/.perseus/checkpoints/2026-05-18T${minute}.yaml`]: `version: 1\nwritten: '2026-05-18T09:00:00Z'\ntask: ${task}\nworkspace: ${workspace}\n`,
  });
  // Only a crowded folder's listing is kept.
  for (let n = 0; n < 120; n++)
    box.write(saved(`0${Math.floor(n / 60)}${`${n % 60}`.padStart(2, "0")}`, "old", box.ws));
  stopDiskClock(tick, elapsed);
  expect(await printed(box, "recover")).toContain("task: old");
  box.write(saved("0900", "new", box.ws));
  expect(await printed(box, "recover")).toContain("task: new");
});
