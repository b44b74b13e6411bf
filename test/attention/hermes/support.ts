import { chmodSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { openBoard } from "../../../src/attention/cards/store.ts";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";

/** Puts the stand-in on the sandbox's PATH. Gives a way to call it, and what Perseus asked of it since last time. */
export function addHermes(box) {
  const script = join(import.meta.dir, "stand-in.ts");
  box.write({ "~/bin/hermes": `#!/bin/sh\nexec '${process.execPath}' --no-env-file '${script}' "$@"\n` });
  chmodSync(box.path("~/bin/hermes"), 0o755);
  box.env.PATH = box.path("~/bin") + delimiter + box.env.PATH;
  const run = (...args) =>
    Bun.spawnSync([box.path("~/bin/hermes"), ...args], { env: { ...box.env, HERMES_HOME: box.path("~/.hermes") } });
  return {
    run,
    kanban(...args) {
      const printed = run("kanban", "--board", "keryx", ...args).stdout.toString();
      return args.includes("--json") ? JSON.parse(printed) : printed;
    },
    takeCalls() {
      const calls = box.read("~/.hermes/calls.jsonl").trim().split("\n");
      rmSync(box.path("~/.hermes/calls.jsonl"));
      return calls.map((line) => JSON.parse(line)).map((args) => (args[1] === "--board" ? args.slice(3) : args));
    },
  };
}

/** The same, chosen as the board. */
export function useHermes(box) {
  const hermes = addHermes(box);
  hermes.run("kanban", "boards", "create", "keryx");
  hermes.takeCalls();
  box.write({ "~/.perseus/config.yaml": "keryx:\n  backend: hermes\n" });
  return hermes;
}

export function boardIn(box) {
  return openBoard(new Context({ cwd: box.cwd, env: box.env, stderr() {} }, FEATURES));
}
