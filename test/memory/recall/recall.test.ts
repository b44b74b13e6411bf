import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { periodOf } from "../../../src/memory/recall/period.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import { claudePath, replied, said, used, writeClaude } from "../../support/transcripts.ts";

const sandbox = useSandboxes();
const at = (timestamp, [record]) => [{ ...record, timestamp }];
const TALK = [
  at("2026-05-01T10:00:00Z", said("Which queue should the invoices go through?")),
  at("2026-05-01T10:05:00Z", replied("Tidequeue, since it survives a restart.")),
  used("Bash", { command: "harbourctl drain --berth 7" }),
  ...["Paint the hull", "Blue it is", "Mend the sail", "Sewn", "Coil the ropes", "Coiled"].map((text, index) =>
    index % 2 ? replied(text) : said(text),
  ),
];

async function recall(box, ...words) {
  const run = await box.perseus(["recall", "--json", ...words]);
  expect(run.code, run.stderr).toBe(0);
  return JSON.parse(run.stdout).results;
}

test("one search finds notes, checkpoints, the narrative, messages and commands, and nothing twice", async () => {
  const box = sandbox();
  writeClaude(box, "talk", TALK);
  await box.perseus(["vault", "add", "Tidequeue runs on the east host"]);
  await box.perseus(["checkpoint", "--task", "Move to Tidequeue", "--notes", "We decided on Tidequeue."]);
  const narrative = `~/.perseus/memory/${readdirSync(box.path("~/.perseus/memory")).find((name) => name.endsWith(".md"))}`;
  box.write({ [narrative]: `${box.read(narrative)}\n## Lore\n\nTidequeue was named by the pilot.\n` });
  const found = await recall(box, "tidequeue");
  const kinds = found.filter(({ snippet }) => snippet.includes("Tidequeue")).map(({ kind }) => kind);
  expect([...new Set(kinds)].sort()).toEqual(["checkpoint", "conversation", "narrative", "note"]);
  expect(found.filter(({ snippet }) => snippet.includes("We decided"))).toHaveLength(1);
  expect(found.find(({ kind }) => kind === "conversation")).toMatchObject({
    id: "talk",
    time: "2026-05-01T10:05:00+00:00",
    message: 2,
  });
  expect((await recall(box, "harbourctl"))[0]).toMatchObject({
    role: "command",
    snippet: "harbourctl drain --berth 7",
  });
  expect(await recall(box, "tidequeue", "--limit", "1")).toHaveLength(1);
  expect((await box.perseus(["recall", " "])).code).toBe(2);
});

test("a question finds its answer, and the conversation can be read around it", async () => {
  const box = sandbox();
  writeClaude(box, "talk", TALK);
  const found = await recall(box, "what do invoices go through?", "--limit", "2");
  expect(found.map(({ message }) => message).sort()).toEqual([1, 2]);
  const { stdout } = await box.perseus(["sessions", "show", "talk", "--around", "2"]);
  expect(stdout).toMatch(/Which queue[\s\S]*harbourctl[\s\S]*Mend the sail/);
  expect(stdout).not.toContain("Sewn");
  expect((await box.perseus(["sessions", "show", "talk", "--around", "9"])).stderr).toContain("Its last is 8");
});

test("what is added, rewritten, forgotten or deleted shows at once", async () => {
  const box = sandbox();
  writeClaude(box, "talk", TALK);
  const { id } = JSON.parse((await box.perseus(["vault", "add", "The capstan is greased", "--json"])).stdout);
  expect(await recall(box, '"capstan"')).toHaveLength(1);
  await box.perseus(["vault", "forget", id]);
  writeClaude(box, "talk", [TALK[0], replied("Gullworker")], { at: 1_779_049_000 });
  for (const gone of ['"capstan"', '"tidequeue"']) expect(await recall(box, gone)).toEqual([]);
  expect(await recall(box, '"gullworker"')).toHaveLength(1);
  rmSync(box.path(claudePath(box.ws, "talk")));
  expect(await recall(box, "gullworker")).toEqual([]);
});

test("another project is searched only with --all, and an excluded one leaves no word in the index", async () => {
  const box = sandbox({ "~/other/.perseus/config.yaml": "" });
  const token = `ghp_${"a1B2".repeat(9)}`;
  writeClaude(box, "theirs", [said(`Rotate the zeppelin key ${token}`)], { folder: box.path("~/other") });
  expect(await recall(box, "zeppelin")).toEqual([]);
  expect((await box.perseus(["sessions", "show", "theirs", "--here"])).code).toBe(1);
  expect((await recall(box, "zeppelin", "--all"))[0].snippet).toContain("REDACTED");
  const stored = () => readFileSync(box.path("~/.perseus/cache/recall/all.db"), "latin1");
  expect(stored()).not.toContain(token);
  box.write({ "~/other/.perseus/config.yaml": "assistant:\n  exclude_projects: [.]\n" });
  expect(await recall(box, "zeppelin", "--all")).toEqual([]);
  expect(stored()).not.toContain("zeppelin");
});

test("the archive answers once the assistant has deleted its own copy", async () => {
  const box = sandbox({ "~/.perseus/config.yaml": "archive:\n  vault: ~/Brain\n" });
  writeClaude(box, "talk", TALK);
  writeClaude(box, "theirs", [said("Drop Tidequeue from the other shop")], { folder: "/elsewhere" });
  for (const step of ["init", "export"]) expect((await box.perseus(["archive", step])).code).toBe(0);
  expect(await recall(box, '"tidequeue"')).toMatchObject([{ kind: "conversation" }]);
  rmSync(box.path("~/.claude"), { recursive: true });
  expect(await recall(box, '"tidequeue"')).toMatchObject([
    { kind: "archive", snippet: "Tidequeue, since it survives a restart." },
  ]);
  expect(await box.perseus(["vault", "reindex"])).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  ["what broke in March?", "2025-03-09", "2025-04-09"],
  ["the outage of 3 May, 2024", "2024-05-20", "2025-05-03"],
  ["October 13, 2023 release", "2023-10-01", "2022-10-13"],
  ["since 2026-02", "2026-02-28", "2026-03-01"],
])("%s names a month", (query, inside, outside) => {
  expect([inside, outside].map((day) => periodOf(query).test(day))).toEqual([true, false]);
  expect(periodOf("we may march on")).toBeUndefined();
});
