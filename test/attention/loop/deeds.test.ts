import { expect, test } from "bun:test";
import { useLoops } from "./loop.ts";

const loop = useLoops();
const TASK = "tasks/task-1-x.md";
const blocked = (title = "Ship") => ({ [TASK]: `---\nid: task-1\ntitle: ${title}\nstatus: blocked\n---\nNo key.\n` });
const collect = async (box) => (await box.json(["collect"])).collectors[0].cards;

test("approving releases the task with no worker, from any folder, and a second block is a new card", async () => {
  const box = loop();
  box.write({ ...blocked(), "~/elsewhere/.perseus/context.md": "" });
  const [{ id }] = await collect(box);
  const approve = ["execute", id, "--option", "release", "--feedback", "It is in the safe"];
  const elsewhere = ["--workspace", box.path("~/elsewhere")];
  const replies = await Promise.all([box.json([...approve, ...elsewhere]), box.json([...approve, ...elsewhere])]);
  expect(replies.map(({ action }) => action).sort()).toEqual(["already-done", "approved"]);
  expect(box.read(TASK)).toEndWith("status: open\n---\nNo key.\n\n## Answer\n\nIt is in the safe\n");
  expect((await box.json(["show", id])).outcome.result_summary).toBe("task-1 is open again, with your answer.");
  expect(await box.perseus(["keryx", "undo", id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("by hand. Set the task's status back to blocked"),
  });
  expect(await box.json(["list", "--status", "ready"])).toEqual([]);
  box.write(blocked());
  expect(await collect(box)).toHaveLength(1);
  expect(await collect(box)).toEqual([]);
});

test("a task that is blocked for a new reason gets a card with that reason, even after a dismissal", async () => {
  const box = loop();
  const blockedFor = (reason) => {
    box.write({ [TASK]: `---\ntitle: Ship\nstatus: blocked\nrun_blocked: ${reason}\n---\n# Ship\n\nBy sea.\n` });
    return collect(box);
  };
  await blockedFor("No key");
  const [{ id }] = await blockedFor("No boat");
  expect(await box.json(["list"])).toMatchObject([{ id }]);
  expect((await box.json(["show", id])).action_item.summary).toBe("No boat\n\nBy sea.");
  await box.json(["dismiss", id]);
  expect(await blockedFor("No boat")).toEqual([]);
  expect(await blockedFor("No wind")).toHaveLength(1);
});

test("a card does nothing once it no longer says what its record says, and the next collection replaces it", async () => {
  const box = loop();
  box.write(blocked());
  const [{ id }] = await collect(box);
  box.write(blocked("Drop the database"));
  expect((await box.perseus(["keryx", "execute", id, "--option", "release"])).stderr).toContain("has changed");
  expect([box.read(TASK), await box.status(id)]).toEqual([blocked("Drop the database")[TASK], "archived"]);
  expect(await collect(box)).toMatchObject([{ title: "task-1 is blocked: Drop the database" }]);
  box.write(blocked("Third"));
  await collect(box);
  expect(await box.json(["list"])).toMatchObject([{ title: "task-1 is blocked: Third" }]);
});

test("a skill candidate is kept where the project's assistant looks, or rejected, and a failure leaves its card", async () => {
  const box = loop();
  const folder = "~/.perseus/skill-candidates";
  const record = JSON.stringify({ status: "pending", description: "Deploys" });
  box.write({ [`${folder}/deploy.json`]: record, [`${folder}/tidy.json`]: record, ".claude/skills/.keep": "" });
  const [deploy, tidy] = await collect(box);
  expect((await box.perseus(["keryx", "execute", deploy.id, "--option", "accept"])).code).toBe(1);
  expect(await box.status(deploy.id)).toBe("blocked");
  box.write({ [`${folder}/deploy.md`]: "---\nname: deploy\ndescription: Deploys\n---\nRun it.\n" });
  await box.json(["execute", deploy.id, "--option", "accept"]);
  await box.json(["execute", tidy.id, "--option", "reject"]);
  expect(box.read(".claude/skills/deploy/SKILL.md")).toContain("Run it.");
  expect(JSON.parse(box.read(`${folder}/tidy.json`)).status).toBe("rejected");
  expect(await collect(box)).toEqual([]);
});

test("a fact is approved from its card", async () => {
  const box = loop({ archive: { vault: "~/vault" } });
  box.write({ "~/vault/.obsidian/app.json": "{}" });
  await box.perseus(["archive", "consolidate"]);
  const list = [...new Bun.Glob("**/Promotion-Candidates.md").scanSync({ cwd: box.path("~/vault") })][0];
  box.write({ [`~/vault/${list}`]: `${box.read(`~/vault/${list}`)}\n- [ ] I always deploy on Tuesdays.\n` });
  await box.perseus(["archive", "consolidate"]);
  const [{ id, title }] = await collect(box);
  expect(title).toBe("Remember this? I always deploy on Tuesdays.");
  await box.json(["execute", id, "--option", "accept"]);
  expect((await box.perseus(["vault", "list", "--type", "fact"])).stdout).toContain("I always deploy");
  expect(box.read(`~/vault/${list.replace("Promotion-Candidates", "Consolidation-Log")}`)).toMatch(
    /\[x\] I always deploy/,
  );
});
