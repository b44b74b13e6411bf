import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { allCommands } from "../../src/core/definitions.ts";
import { FEATURES } from "../../src/registry.ts";
import { useSandboxes } from "../support/sandbox.ts";
import { declaredFacts } from "./declared.ts";
import { EXEMPT, STOPS } from "./stops.ts";
import { startTour } from "./tour.ts";

const SNAPSHOT = join(import.meta.dir, "surface.txt");
const RECORD = "PERSEUS_RECORD_SURFACE=1 npm test -- test/surface";
const sandbox = useSandboxes();
const recorded = () => readFileSync(SNAPSHOT, "utf8").split("\n").filter(Boolean);

/** Additions pass. Recording only ever adds: a break is made by deleting its line. */
function holdTo(promised, facts) {
  // A null is recorded without a type, and that line stays true when the field gains a value.
  const current = new Set(facts.flatMap((fact) => [fact, fact.replace(/: \w+$/, "")]));
  const broken = promised.filter((fact) => !current.has(fact));
  expect(broken, "Users rely on these lines of test/surface/surface.txt. Keep them true.").toEqual([]);
  const kept = new Set(recorded());
  const added = [...new Set(facts)].filter((fact) => !kept.has(fact));
  if (added.length === 0) return;
  if (process.env.PERSEUS_RECORD_SURFACE) writeFileSync(SNAPSHOT, `${[...kept, ...added].sort().join("\n")}\n`);
  else console.warn(`${added.length} facts are not in test/surface/surface.txt yet. Run \`${RECORD}\`.`);
}

test("no command, flag, directive, config key, tool or route is gone or retyped", () => {
  const promised = recorded().filter((fact) => !fact.startsWith("json "));
  holdTo(promised, declaredFacts(FEATURES));
});

// The tour's stand-in programs are shell scripts.
test.skipIf(process.platform === "win32")("no JSON field is gone or retyped, and every command is tried", async () => {
  const tours = [];
  for (const stop of STOPS) {
    tours.push(startTour(sandbox()));
    await stop(tours.at(-1));
  }
  const promised = recorded().filter((fact) => fact.startsWith("json "));
  const facts = tours.flatMap((tour) => [...tour.facts]);
  holdTo(promised, facts);

  const untried = allCommands(FEATURES)
    .map(({ name }) => name)
    .filter((name) => !tours.some(({ visited }) => visited.has(name)));
  const advice = "Run each command in test/surface/stops.ts, or list it in EXEMPT there with a reason.";
  expect(untried.sort(), advice).toEqual(Object.keys(EXEMPT).sort());
});
