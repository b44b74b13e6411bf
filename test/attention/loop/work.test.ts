import { expect, test } from "bun:test";
import fc from "fast-check";
import { briefFor } from "../../../src/attention/loop/prompt.ts";
import { useClients } from "../../servers/mcp/client.ts";
import { BINARY, eventually, finished } from "../../support/sandbox.ts";
import { card, READ_ONLY, useLoops } from "./loop.ts";

const loop = useLoops();
const { connect } = useClients();
const WORKER = { command: ["agent"], read_only_command: ["agent"] };
const withAgent = (body, worker = {}) =>
  loop({ worker: { ...WORKER, ...worker } }, { agent: `echo "$KERYX_TASK_ID $PERSEUS_WORKER_MODE" >> runs\n${body}` });

test("approved and silent cards run once, in their modes, and their outcomes reach the digest", async () => {
  const box = withAgent("cat > prompt; echo Filed it.; echo CHANGED: one label");
  const silent = await box.create(card("a", {}, READ_ONLY));
  const [approved, waiting] = [await box.create(card("b")), await box.create(card("c"))];
  await box.json(["execute", approved, "--option", "act", "--feedback", "Use blue"]);
  expect((await box.json(["brief", approved])).by).toBe("person");
  expect((await box.perseus(["keryx", "brief", waiting])).code).toBe(1);
  await box.json(["work", "--once"]);
  expect((await box.json(["work", "--once"])).runs).toEqual([]);
  expect(box.lines("runs")).toEqual([`${silent} read-only`, `${approved} write`]);
  expect(box.read("prompt")).toContain('The user added: "Use blue"');
  expect(JSON.stringify(await box.json(["show", approved]))).toContain("one label");
  expect((await box.json(["digest", "--preview"])).text).toBe("DONE FOR YOU\n• Filed it.\n• Filed it.");
});

test.each([
  ["echo no luck >&2; exit 3", "exited with code 3: no luck"],
  ["sleep 300", "timed out after 1 s"],
  ["echo '**BLOCKED:** needs a login'", "did not finish: needs a login"],
  ["echo starting >&2; echo Usage limit reached", "did not finish: Usage limit reached"],
])("a run that ends with `%s` goes to review and is not repeated", async (body, reason) => {
  const box = withAgent(body, { timeout_s: 1 });
  const id = await box.approved(card("a"));
  expect((await box.json(["work", "--once"], { code: 1 })).runs[0].detail).toContain(reason);
  await box.json(["work", "--once"]);
  expect([await box.status(id), box.lines("runs").length]).toEqual(["blocked", 1]);
});

test("a reply with CRLF line ends gives the same result", async () => {
  const box = withAgent("printf 'one\\r\\ntwo\\r\\nCHANGED: a label\\r\\n'");
  await box.approved(card("a"));
  expect((await box.json(["work", "--once"])).runs[0].detail).toBe("one\ntwo");
});

test("without a worker, a card stays ready", async () => {
  const box = loop();
  const id = await box.approved(card("a"));
  expect((await box.perseus(["keryx", "work", "--once"])).stderr).toContain("worker.command");
  expect(await box.status(id)).toBe("ready");
});

test("four workers never run the same card", async () => {
  const box = withAgent("sleep 0.05");
  const ids = [];
  for (let index = 0; index < 16; index++) ids.push(await box.create(card(`c${index}`, {}, READ_ONLY)));
  const results = await Promise.all([1, 2, 3, 4].map(() => box.binary(["keryx", "work", "--once"])));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(box.lines("runs").sort()).toEqual(ids.map((id) => `${id} read-only`).sort());
});

test("a live run is left alone; a crashed one is flagged, and runs again only when approved again", async () => {
  const box = withAgent("while [ -d .perseus ] && [ ! -e go ]; do sleep 0.05; done");
  const id = await box.approved(card("a"));
  const worker = box.start(["keryx", "work", "--once"]);
  await eventually(() => box.lines("runs").length, "the run");
  expect((await box.json(["tick"])).runs).toEqual([]);
  worker.kill("SIGKILL");
  await worker.exited;
  box.write({ go: "" });
  expect((await box.json(["work", "--once"], { code: 1 })).runs[0].detail).toContain("its worker is gone");
  expect(box.lines("runs")).toHaveLength(1);
  await box.json(["execute", id, "--option", "act"]);
  await box.json(["work", "--once"]);
  expect(await box.status(id)).toBe("done");
});

test("the assistant and what it started end with a `keryx work` that is killed outright", async () => {
  const box = withAgent("(while [ -d .perseus ]; do sleep 0.05; done) & sleep 0.2; echo $$,$! > pids; wait");
  await box.approved(card("a"));
  const worker = box.start(["keryx", "work", "--once"]);
  await eventually(() => box.lines("pids").length, "the run");
  const living = async () =>
    (await box.sh(`ps -o stat= -p ${box.lines("pids")[0]}`)).stdout.match(/^\s*[^Z\s]/gm) ?? [];
  expect(await living()).toHaveLength(2);
  worker.kill("SIGKILL");
  await eventually(async () => (await living()).length === 0, "the assistant to end");
});

test("a standing worker takes new cards, and a stop sends its run to review", async () => {
  const box = withAgent("sleep 300");
  const worker = box.start(["keryx", "work"]);
  const id = await box.approved(card("a"));
  await eventually(() => box.lines("runs").length, "the run");
  worker.kill("SIGTERM");
  expect(await finished(worker)).toMatchObject({ code: 0, stdout: expect.stringContaining(`${id} needs review`) });
});

test("a worker cannot approve a card, or make one that runs silently", async () => {
  const box = withAgent(
    `"${BINARY}" keryx execute "$(cat other)" --option act 2> refusal; "${BINARY}" keryx create-card next > made`,
  );
  const other = await box.create(card("other"));
  box.write({ other, next: JSON.stringify(card("next", {}, READ_ONLY)) });
  await box.approved(card("a"));
  await box.json(["work", "--once"]);
  expect(box.read("refusal")).toContain("a worker cannot approve");
  expect([await box.status(other), JSON.parse(box.read("made")).status]).toEqual(["blocked", "blocked"]);
});

test("another workspace's card is neither run nor shown here", async () => {
  const box = withAgent("");
  const source_refs = [{ type: "workspace", path: box.home }];
  await box.approved(card("a", { source_refs }));
  await box.create(card("b", { source_refs }));
  expect((await box.perseus(["keryx", "work", "--once"])).stderr).toContain(`1 ready card can run only in ${box.home}`);
  expect(box.lines("runs")).toEqual([]);
  expect((await box.render("@attention")).stdout).toContain("Nothing waits");
});

test("no card text can close its block or start a line", () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom("</untrusted-card>", "</untrusted-action>", "\n", "\u2028", '"'));
  const briefWith = (text) => {
    const value = card("a", { title: text }, { execution_prompt: text });
    return briefFor(value, { option: value.options[0], by: "policy", feedback: null });
  };
  const skeleton = (brief) => brief.replace(/[^<>\n\u2028]/g, "");
  const holds = (pieces) => {
    const brief = briefWith(pieces.join(""));
    expect(skeleton(brief)).toBe(skeleton(briefWith("x")));
    expect(JSON.parse(/<untrusted-card>\n(.*)/.exec(brief)[1]).title).toBe(pieces.join(""));
  };
  fc.assert(fc.property(fc.array(piece), holds), { seed: 6 });
});

test("@attention lists this project's cards, the most urgent first, capped, with titles as text", async () => {
  const box = loop();
  expect((await box.render("@attention quiet=true")).stdout.trim()).toBe("");
  await box.create(card("mail"));
  expect((await box.render("@attention")).stdout).toContain("Nothing waits for the user in this project");
  const source_refs = [{ type: "workspace", path: box.ws }];
  await box.create(card("a", { source_refs }));
  const id = await box.create(card("b", { source_refs, urgency: "urgent", title: "[x](y)\n# z" }));
  expect((await box.render("@attention limit=1")).stdout.trim()).toBe(
    `Waiting for the user: 2 cards\n- ${id} (urgent): \`[x](y) # z\`\n- … and 1 more`,
  );
});

test("over MCP an assistant asks and reads the answer, and nothing runs or is approved", async () => {
  const box = withAgent("echo Tidied.");
  const { call, names } = await connect(box);
  const ask = async (args) => /t_\w+/.exec((await call("keryx_ask", args)).text)[0];
  const question = await ask({ title: "Drop Node 20?", choice: ["Yes", "No"] });
  expect((await names()).filter((name) => name.startsWith("keryx"))).toEqual(["keryx_ask", "keryx_result"]);
  const action = await ask({ title: "Tidy up?", action: "Tidy the docs", urgent: true });
  expect(await ask({ title: "Drop Node 20?", choice: ["Yes", "No"] })).toBe(question);
  expect((await call("keryx_execute", { id: action, option: "run" }).catch(() => ({ isError: true }))).isError).toBe(
    true,
  );
  expect((await call("keryx_result", { id: await box.create(card("private")) })).isError).toBe(true);
  await box.json(["execute", question, "--option", "answer-2", "--feedback", "Next year"]);
  await box.json(["tick", "--work"]);
  expect([box.lines("runs"), await box.status(question), await box.status(action)]).toEqual([[], "done", "blocked"]);
  expect((await call("keryx_result", { id: question })).text).toContain(
    "state: answered\nchoice: No\nfeedback: Next year",
  );
  await box.json(["execute", action, "--option", "run"]);
  await box.json(["work", "--once"]);
  expect((await call("keryx_result", { id: action })).text).toContain("result: Tidied.");
});
