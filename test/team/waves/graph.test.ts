import { expect, test } from "bun:test";
import fc from "fast-check";
import { mermaidText } from "../../../src/team/waves/format.ts";
import { criticalPath, planWaves } from "../../../src/team/waves/graph.ts";
import { schedule } from "../../../src/team/waves/schedule.ts";
import { forAll } from "../../support/properties.ts";

const task = (number, needs, status = "open") => ({
  id: `task-${number}`,
  path: `task-${number}.md`,
  status,
  dependsOn: needs.map(String),
});

/** Acyclic, and listed in any order. */
const boards = fc
  .array(
    fc.tuple(fc.array(fc.nat(), { maxLength: 4 }), fc.constantFrom("open", "open", "open", "completed"), fc.nat()),
    { maxLength: 25, size: "max" },
  )
  .map((rows) =>
    rows
      .map(([needs, status, place], index) => ({
        ...task(index, index ? needs.map((n) => n % index) : [], status),
        place,
      }))
      .sort((a, b) => a.place - b.place),
  );

test("each unfinished task is in the wave after its latest dependency, and the critical path spans all waves", () => {
  forAll(boards, (board) => {
    const waves = planWaves(board);
    const waveOf = new Map(waves.flatMap((wave, index) => wave.map(({ task }) => [task.id, index])));
    const open = board.filter(({ status }) => status === "open");
    expect(waves.flat().length).toBe(open.length);
    for (const { id, dependsOn } of open)
      expect(waveOf.get(id)).toBe(1 + Math.max(-1, ...dependsOn.map((name) => waveOf.get(`task-${name}`) ?? -1)));
    const path = criticalPath(waves).map(({ task }) => task);
    expect(path.length).toBe(waves.length);
    for (let at = 1; at < path.length; at++) expect(path[at].dependsOn).toContain(path[at - 1].id.slice(5));
  });
});

test("a cycle is named without the tasks that merely lead to it", () => {
  forAll(fc.integer({ min: 1, max: 12 }), (size) => {
    const ring = Array.from({ length: size }, (_, index) => task(index, [(index + 1) % size]));
    const ids = [...ring, ring[0]].map(({ id }) => id);
    expect(() => planWaves([task(99, [0]), ...ring])).toThrow(`dependency cycle: ${ids.join(" → ")}`);
  });
});

test("a chain or a cycle of 50,000 needs no recursion", () => {
  const chain = Array.from({ length: 50_000 }, (_, index) => task(index, [index + 1]));
  expect(criticalPath(planWaves([...chain, task(50_000, [])])).length).toBe(50_001);
  expect(() => planWaves([...chain, task(50_000, [0])])).toThrow(/cycle: task-0 .* and 49982 more/);
});

test("any text survives as a Mermaid label, with no syntax left in it", () => {
  forAll(fc.string(), (text) => {
    const label = mermaidText(text);
    expect(label.replace(/#\d+;/g, "")).not.toMatch(/["`<>&#;%$:[\]\\]/);
    expect(label.replace(/#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(text);
  });
});

test("the scheduler keeps to its jobs and the order, and a failure stops exactly its dependants", async () => {
  const property = fc.asyncProperty(
    boards,
    fc.integer({ min: 1, max: 5 }),
    fc.nat(25),
    async (board, jobs, failing) => {
      const steps = planWaves(board).flat();
      const [started, done] = [[], new Set()];
      let [running, most, early] = [0, 0, 0];
      await schedule(steps, jobs, async (step) => {
        started.push(step);
        most = Math.max(most, ++running);
        if (!step.needs.every((needed) => done.has(needed))) early++;
        for (let turn = step.task.place % 9; turn >= 0; turn--) await null;
        running--;
        if (step.task.id === `task-${failing}`) return "stopped";
        done.add(step);
        return "completed";
      });
      expect([most <= jobs, early]).toEqual([true, 0]);
      const ids = (list) => list.map(({ task }) => task.id).sort();
      expect(ids(started)).toEqual(ids(steps.filter(({ needs }) => needs.every((needed) => done.has(needed)))));
      expect(started[0]?.chain).toBe(steps.length ? Math.max(...steps.map(({ chain }) => chain)) : undefined);
    },
  );
  await fc.assert(property, { seed: 20260518, numRuns: 300 });
});
