import { expect, test } from "bun:test";
import { useModelServers } from "../../support/model-server.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const modelServer = useModelServers();

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const KEY = ["-----BEGIN PRIVATE KEY-----", "QUJD".repeat(16), "QUJD".repeat(16), "-----END PRIVATE KEY-----"];
const ASK = ["synthesize", "When?", "--source", "PLAN.md", "--source", "NOTES.md", "--llm", "ollama"];

const cite = (line, quote, source_id = "src1") => ({ source_id, line_start: line, line_end: line, quote });
const claim = (text, ...citations) => ({ text, citations });

function project(reply, more = "") {
  const model = modelServer(reply);
  const box = sandbox({
    "~/.perseus/config.yaml": model.config + more,
    "PLAN.md": "\ufeff# Plan\r\nWe sail on Tuesday.\r\n",
    "NOTES.md": [TOKEN, ...KEY, "We sail on Friday."].join("\n"),
  });
  return { ...model, box, ask: (...flags) => box.perseus([...ASK, "--enable-generation", ...flags]) };
}

test("only claims with an exact quote in the cited lines survive", async () => {
  const claims = [
    claim("kept", cite(2, "on Tuesday"), cite(2, "on Monday")),
    claim("wrong case", cite(2, "on tuesday")),
    claim("wrong line", cite(1, "on Tuesday")),
    claim("past the end", cite(3, "on Tuesday")),
    claim("wrong source", cite(2, "on Tuesday", "src9")),
    claim("blank quote", cite(2, " ")),
    claim("uncited"),
    null,
  ];
  const { ask } = project(`Here it is:\n\`\`\`json\n${JSON.stringify({ claims })}\n\`\`\``);
  const result = JSON.parse((await ask("--json")).stdout);
  expect(result.claims).toMatchObject([claim("kept", cite(2, "on Tuesday"))]);
  expect(result.dropped_claims).toHaveLength(7);
});

test("a conflict needs both sides, and lines keep their numbers after a masked key", async () => {
  const [tuesday, friday] = [cite(2, "Tuesday"), cite(6, "Friday", "src2")];
  const conflicts = [
    { description: "the day", sources: [tuesday, friday] },
    { description: "one side", sources: [tuesday, tuesday] },
  ];
  const { stdout } = await project({ conflicts }).ask("--consistency-mode");
  expect(stdout).toBe(
    "- Conflict: the day\n  - `PLAN.md:2` `Tuesday`\n  - `NOTES.md:6` `Friday`\n\n1 claim dropped.\n",
  );
});

test("no secret reaches the model or any string of the result", async () => {
  const { ask, requests } = project({ claims: [claim(TOKEN, cite(2, "Tuesday")), claim("x", cite(1, TOKEN, "src2"))] });
  const { stdout } = await ask("--json");
  expect(stdout + requests.join()).not.toMatch(/ghp_a1|QUJD/);
  expect(JSON.parse(stdout).redaction.total).toBe(6);
});

test("generation from a workspace's config needs trust, and a cached result follows its sources", async () => {
  const { box, requests } = project({ claims: [claim("# Tuesday <!--", cite(2, "Tuesday"))] });
  box.write({ ".perseus/config.yaml": "generation:\n  enabled: true\n" });
  const render = () => box.render('@syn question="When?" label="Brief" @cache ttl=60\nPLAN.md\n@end\nafter\n');
  expect(await render()).toMatchObject({ stdout: "after\n", stderr: expect.stringContaining("perseus trust allow") });
  expect((await box.perseus(ASK)).code).toBe(2);
  expect(requests).toHaveLength(0);
  await box.perseus(["trust", "allow"]);
  expect((await render()).stdout).toMatch(
    /^> \*\*Brief\*\*.*\n>\n> - \\# Tuesday \\<!--\n> {3}- `PLAN.md:2` `Tuesday`\n+after/,
  );
  await render();
  expect(requests).toHaveLength(1);
  box.write({ "PLAN.md": "# Plan\nCancelled.\n" });
  expect((await render()).stdout).toContain("No claim with a valid citation.");
});

test("a malformed, slow or absent server gives one message", async () => {
  const fails = async ({ ask }, code, message) => {
    const result = await ask();
    expect(result).toMatchObject({ code, stdout: "" });
    expect(result.stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(message)]);
  };
  await fails(project("On Tuesday, I think."), 1, "not JSON");
  const slow = project(() => Bun.sleep(500), "  timeout_s: 0.05\n");
  await fails(slow, 2, "llm.timeout_s");
  await slow.server.stop(true);
  await fails(slow, 2, "no answer from the model");
});
