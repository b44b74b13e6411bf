import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { workspaceHash } from "../../../src/core/workspace.ts";
import { NarrativeEditor } from "../../../src/memory/narrative/editor.ts";
import { parseOutline } from "../../../src/memory/narrative/outline.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const fixture = (name) => readFileSync(join(ROOT, "test/fixtures/narrative", name), "utf8");
const fileOf = (box, hash = workspaceHash(box.ws)) => `~/.perseus/memory/${hash}.md`;

test.each([
  ["v1", workspaceHash],
  ["python-1.0.26", workspaceHash],
  ["python-1.0.26", (path) => Bun.MD5.hash(path, "hex").slice(0, 16)],
  ["python-1.0.5", (path) => workspaceHash(path).slice(0, 12)],
])("a %s narrative carries on without counting twice", async (release, hash) => {
  const box = sandbox();
  const file = fileOf(box, hash(box.ws));
  box.write({
    [file]: `\ufeff${fixture(`${release}/narrative.md`).replaceAll("\n", "\r\n")}`,
    "~/.perseus/checkpoints/2026-05-17T0913.yaml": `task: Third\nworkspace: ${box.ws}\nwritten: '2026-05-17T09:13:00+00:00'\n`,
  });
  expect((await box.perseus(["checkpoint", "--task", "Fourth"])).stderr).toBe("");
  await box.perseus(["memory", "compact"]);
  const text = box.read(file);
  expect(text).toMatch(/^4 checkpoints recorded from 2026-05-1[67] to 2026-05-18\. Most recently: Fourth/m);
  expect(text.match(/\| Third \|/g)).toHaveLength(1);
  for (const kept of ["— We chose Postgres.", "| Move cart |", "A cart is a basket."]) expect(text).toContain(kept);
  expect(text).not.toMatch(/3 checkpoints|Operator-Added/);
});

test("a stored archive is searched, and a manifest keeps its comments and unknown keys", async () => {
  const box = sandbox({ "~/.perseus/memory/federation.yaml": fixture("v1/federation.yaml") });
  box.write({ [fileOf(box).replace(/md$/, "archive.jsonl")]: fixture("v1/narrative.archive.jsonl") });
  expect((await box.perseus(["memory", "query", "redis"])).stdout).toContain("We rejected Redis.");
  await box.perseus(["memory", "federation", "subscribe", "self", "."]);
  await box.perseus(["memory", "federation", "unsubscribe", "self"]);
  expect(box.read("~/.perseus/memory/federation.yaml")).toBe(fixture("v1/federation.yaml"));
});

test("within its limit, it keeps hand edits and loses no decision", async () => {
  const box = sandbox({
    "~/.perseus/config.yaml": "memory:\n  max_narrative_lines: 70\ncheckpoints:\n  max_keep: 20\n",
  });
  await box.perseus(["checkpoint", "--task", "Start"]);
  const edited = box
    .read(fileOf(box))
    .replace("schema: 1\n", "schema: 1\nowner: ops # why\n")
    .replace("## Key Decisions\n", "## Key Decisions\n\nAsk first.\n");
  box.write({ [fileOf(box)]: `${edited}\n## Terms\n\n\`\`\`\n## Task History\n\`\`\`\n` });
  for (let n = 0; n < 40; n++) {
    await box.perseus(["checkpoint", "--task", `Job ${n}`, "--notes", `We chose option ${n}.`]);
    expect(box.read(fileOf(box)).trimEnd().split("\n").length).toBeLessThanOrEqual(70);
  }
  await box.perseus(["memory", "compact"]);
  const text = box.read(fileOf(box));
  for (const kept of ["owner: ops # why", "Ask first.", "## Terms\n\n```\n## Task History\n```\n"])
    expect(text).toContain(kept);
  const archive = box.read(fileOf(box).replace(/md$/, "archive.jsonl"));
  expect(text).toContain(`archived_entries: ${archive.trim().split("\n").length}\n`);
  expect((text + archive).match(/— We chose option/g)).toHaveLength(40);
  expect((await box.perseus(["memory", "query", "chose", "option", "0"])).stdout).toContain("option 0.");
});

test("automatic checkpoints take no written one's place", () => {
  const story = new NarrativeEditor(parseOutline(""));
  const records = ["Written", "Hook 1", "Hook 2"].map((task, n) => ({
    id: `2026-05-18T093${n}`,
    task,
    automatic: n > 0,
  }));
  for (const record of records) story.record(record, "2026-05-18");
  story.addRecent(records, 1);
  expect(story.format(3, 0).match(/(?:Written|Hook \d)/g)).toEqual(["Written", "Written", "Hook 2", "Written"]);
});

test("no text adds a heading, a row or a column, and a saved story reads back the same", () => {
  const piece = fc.constantFrom("\n", "\r", "## ", "### ", "|", "\\", "```", "---", "never ", ". ", "x", " ");
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => `a${pieces.join("")}`);
  const property = fc.property(text, text, text, (task, status, notes) => {
    const record = { id: "2026-05-18T0930", task, status, notes };
    const tell = (body) => {
      const story = new NarrativeEditor(parseOutline(body));
      story.record(record, "2026-05-18");
      story.addRecent([record], 1);
      return story.format(1, 0);
    };
    const body = tell("");
    expect(body.match(/^(?:#|```|---)/gm)).toHaveLength(6);
    const bars = body.match(/^\|.*/gm).map((row) => row.replace(/\\./g, "").split("|").length - 1);
    expect(bars).toEqual([4, 4, 4]);
    expect(tell(body)).toBe(body);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
