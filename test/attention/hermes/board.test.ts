import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { templateCard } from "../../../src/attention/cards/template.ts";
import { NOW, useSandboxes } from "../../support/sandbox.ts";
import { addHermes, boardIn, useHermes } from "./support.ts";

const sandbox = useSandboxes();
const READ_ONLY = [
  {
    id: "act",
    label: "Look",
    execution_prompt: "Look.",
    requires_input: false,
    reversibility: "read_only",
    blast_radius: "self",
  },
];

function card(item, fields = {}) {
  return { ...templateCard("mail", "keryx-mail", Date.parse(NOW)), idempotency_key: `keryx:mail:${item}`, ...fields };
}

function opened() {
  const box = sandbox();
  const hermes = useHermes(box);
  const keryx = (args, env = {}, stdin = "") => box.perseus(["keryx", ...args], { env, stdin });
  const offer = (body, env = {}) => keryx(["create-card", "-"], env, JSON.stringify(body));
  const json = async (...args) => JSON.parse((await keryx([...args, "--json"])).stdout);
  return {
    box,
    hermes,
    keryx,
    offer,
    json,
    create: async (body, env = {}) => JSON.parse((await offer(body, env)).stdout),
    verbs: () => hermes.takeCalls().map(([verb]) => verb),
    started: () => hermes.kanban("dispatch", "--json").spawned.map(({ task_id }) => task_id),
    shown: (id) => hermes.kanban("show", id, "--json"),
  };
}

const writes = (verbs) => verbs.filter((verb) => verb !== "list" && verb !== "show");

describe.skipIf(process.platform === "win32")("the Hermes board", () => {
  test("is not chosen because `hermes` is on PATH", async () => {
    const box = sandbox();
    addHermes(box);
    const board = await boardIn(box);
    board.close();
    expect(board.kind).toBe("embedded");
  });

  test("a silent card is made unassigned, given its decision, then assigned, and never promoted", async () => {
    const { create, verbs, started } = opened();
    const made = await create(card(1, { options: READ_ONLY }));
    expect(made).toMatchObject({ status: "ready", disposition: "silent" });
    expect(writes(verbs())).toEqual(["create", "comment", "assign"]);
    expect(started()).toEqual([made.id]);
  });

  test("a dismissed card resets confidence and does not come back", async () => {
    const { create, keryx, json, verbs } = opened();
    const { id } = await create(card(1));
    await keryx(["dismiss", id]);
    verbs();
    expect(await create(card(1))).toMatchObject({ id, status: "archived" });
    expect(writes(verbs())).toEqual([]);
    const { track_record } = await json("policy", "show", "keryx-mail");
    expect(track_record["mail:example"]).toMatchObject({ dismissed: 1, latest_reset: { kind: "dismissal" } });
  });

  test("a card for review is made, blocked and only then assigned, on a Hermes without block kinds too", async () => {
    const { create, hermes, started, json } = opened();
    const { id } = await create(card(1), { STAND_IN_VERSION: "0.16.0" });
    const calls = hermes.takeCalls();
    expect(writes(calls.map(([verb]) => verb))).toEqual(["create", "comment", "block", "block", "assign"]);
    expect(calls.flat()).not.toContain("--initial-status");
    expect(started()).toEqual([]);
    expect(await json("execute", id, "--option", "act", "--dispatch")).toMatchObject({
      action: "promoted",
      dispatched: true,
    });
  });

  test("neither a worker's first block nor ours sends a card to triage, and one there can be dismissed", async () => {
    const { box, create, keryx, hermes, shown, json } = opened();
    const { id } = await create(card(1));
    const approve = () => keryx(["execute", id, "--option", "act"]);
    await approve();
    await (await boardIn(box)).move(id, { from: ["ready"], to: "blocked" });
    expect(shown(id).task.status).toBe("blocked");
    for (const status of ["blocked", "triage"]) {
      await approve();
      hermes.kanban("block", id, "need help");
      expect(shown(id).task.status).toBe(status);
    }
    expect((await keryx(["doctor"])).stdout).toMatch(new RegExp(`^WARN hermes: .*In triage.*${id}`, "m"));
    expect(await json("dismiss", id)).toMatchObject({ status: "archived" });
  });

  test("a card in triage is approved as one copy, however often that is cut short, and counts once", async () => {
    const { keryx, hermes, shown, json, started } = opened();
    const { id } = await json("ask", "Tidy up?", "--action", "Tidy the docs");
    const approve = (which, env = {}) => keryx(["execute", which, "--option", "run", "--feedback", "Gently"], env);
    for (const _ of ["blocked", "triage"]) {
      await approve(id);
      hermes.kanban("block", id, "need help");
    }
    for (const STAND_IN_FAIL of ["create", "comment", "archive"])
      expect([(await approve(id, { STAND_IN_FAIL })).code, started()]).toEqual([1, []]);
    const { task_id: copy, action } = JSON.parse((await approve(id)).stdout);
    expect([action, shown(id).task.status, started()]).toEqual(["promoted", "archived", [copy]]);
    expect((await json("list")).map((task) => task.id)).toEqual([copy]);
    expect(await json("brief", copy)).toMatchObject({ by: "person", prompt: expect.stringContaining("Gently") });
    expect(await json("result", id)).toMatchObject({ id: copy, state: "running" });
    const { track_record } = await json("policy", "show", "keryx-assistant");
    expect(track_record["assistant:question"]).toMatchObject({ approved: 1, dismissed: 0 });
  });

  test("a title or source that starts with a dash stays text", async () => {
    const { create, shown, hermes } = opened();
    const { id } = await create(card(1, { title: "--assignee=default", source: "-x" }));
    expect(hermes.takeCalls().flat()).not.toContain("--assignee=default");
    expect(shown(id).task).toMatchObject({ title: "--assignee=default", tenant: "-x", status: "blocked" });
  });

  test("a card that a worker would see cut short, or that a worker could not block, is refused unmade", async () => {
    const { offer, verbs } = opened();
    const large = await offer(card(1, { summary: "word ".repeat(1700) }));
    expect(large).toMatchObject({ code: 1, stderr: expect.stringContaining("over the limit of 8000") });
    const inWorker = await offer(card(2), { HERMES_KANBAN_TASK: "t_00000001" });
    expect(inWorker).toMatchObject({ code: 1, stderr: expect.stringContaining("cron job or a terminal") });
    expect(writes(verbs())).toEqual([]);
  });

  test.each([
    ["blocked", {}, ["comment", "block", "assign"]],
    ["ready", { options: READ_ONLY }, ["comment", "assign"]],
  ])(
    "making a %s card, stopped at each step, leaves it in the inbox; a repeat finishes it",
    async (status, fields, steps) => {
      const { box, offer, create, started, json } = opened();
      box.write({ "~/.hermes/config.yaml": "kanban:\n  default_assignee: default\n" });
      for (const step of steps) {
        const stopped = await offer(card(1, fields), { STAND_IN_FAIL: step });
        expect(stopped.stderr).toContain(`\`hermes kanban ${step}\` failed: sqlite3.OperationalError`);
        expect(started()).toEqual([]);
        expect(await json("list", "--status", "blocked")).toHaveLength(1);
      }
      const made = await create(card(1, fields));
      expect(made.status).toBe(status);
      await json("execute", made.id, "--option", "act");
      expect(started()).toEqual([made.id]);
    },
  );

  test("a half-made card with other words is not run on the strength of a silent repeat", async () => {
    const { offer, create, started } = opened();
    await offer(card(1), { STAND_IN_FAIL: "comment" });
    expect(await create(card(1, { options: READ_ONLY }))).toMatchObject({ status: "blocked", disposition: "review" });
    expect(started()).toEqual([]);
  });

  test("an approval stopped at each step starts nothing, and can be repeated", async () => {
    const { create, keryx, started } = opened();
    const { id } = await create(card(1));
    for (const STAND_IN_FAIL of ["comment", "promote", "none"]) {
      const { code } = await keryx(["execute", id, "--option", "act"], { STAND_IN_FAIL });
      expect([code, started()]).toEqual(STAND_IN_FAIL === "none" ? [0, [id]] : [1, []]);
    }
  });

  test("parallel creations of one key make one card, once", async () => {
    const { create, verbs } = opened();
    const made = await Promise.all(Array.from({ length: 8 }, () => create(card(1))));
    expect(new Set(made.map(({ id }) => id)).size).toBe(1);
    expect(writes(verbs())).toEqual(["create", "comment", "block", "assign"]);
  });

  test("a listing shows only changed cards, and in time finds another program's comment", async () => {
    const { box, create, hermes, verbs } = opened();
    const [a, b] = [await create(card(1)), await create(card(2))];
    const read = async () => (await boardIn(box)).threads();
    await read();
    verbs();
    await read();
    expect(verbs()).toEqual(["list"]);
    hermes.kanban("archive", a.id);
    hermes.kanban("comment", b.id, "from elsewhere");
    verbs();
    expect((await read())[0].task.status).toBe("archived");
    expect(verbs()).toEqual(["list", "show"]);
    const secret = `ghp_${"a1B2".repeat(9)}`;
    hermes.kanban("comment", a.id, secret);
    box.env.PERSEUS_NOW = "2026-05-18T09:41:00Z";
    expect((await read())[1].comments.at(-1).body).toBe("from elsewhere");
    const [cache] = new Bun.Glob("*.db").scanSync({ cwd: box.path("~/.perseus/keryx/hermes"), absolute: true });
    expect(readFileSync(cache, "latin1")).not.toContain(secret);
  });

  test("chatter before the JSON is skipped, and a missing board or program names its remedy", async () => {
    const { box, keryx } = opened();
    expect(await keryx(["list", "--json"], { STAND_IN_NOISE: "[plugin] loaded\n" })).toMatchObject({
      code: 0,
      stdout: "[]\n",
    });
    box.write({ "~/.perseus/keryx.config.json": '{"board":"other"}' });
    expect((await keryx(["list"])).stderr).toContain('Hermes has no board "other". Run `perseus keryx setup`.');
    box.write({ "~/.perseus/keryx.config.json": '{"hermesBin":"~/gone/hermes"}' });
    expect((await keryx(["list"])).stderr).toContain('cannot find the Hermes program "~/gone/hermes"');
  });
});
