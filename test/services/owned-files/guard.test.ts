import { describe, expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const pack = (output, block = false) =>
  `version: 1\nrenders:\n  - source: .perseus/context.md\n    output: ${output}\n    block: ${block}\n`;

/** A repository with `files` committed, in which the person keeps `own` ones that git does not track. */
async function clone(files, own = {}) {
  const box = sandbox({ ".perseus/context.md": "@perseus\nTHEIRS\n", ".gitignore": ".env\n", ...files });
  await box.sh("git init -q && git add -A && git commit -qm start");
  box.write(own);
  return box;
}

describe.skipIf(process.platform === "win32")("a link at AGENTS.md", () => {
  const COMMANDS = [
    "render .perseus/context.md -o AGENTS.md",
    "render .perseus/context.md -o AGENTS.md --block",
    "agents sync --target codex --force",
  ];
  const OWN = { ".env": "MINE=1\n", "diary.md": "mine\n", "~/notes.md": "mine\n", "vendor/x/.git/config": "[core]\n" };

  test.each([".perseus/pack.yaml", ".git/config", ...Object.keys(OWN)])("is not followed to %s", async (target) => {
    const box = await clone({ ".perseus/pack.yaml": pack("out.md"), "instructions/x.instructions.md": "Rule.\n" }, OWN);
    symlinkSync(box.path(target), box.path("AGENTS.md"));
    const before = box.read(target);
    for (const line of COMMANDS) {
      const { code, stdout, stderr } = await box.perseus(line.split(" "));
      expect([line, code, /link/.test(stdout + stderr), box.read(target)]).toEqual([line, 1, true, before]);
    }
  });

  test("is followed to a document that git tracks", async () => {
    const box = await clone({ "docs/guide.md": "# Guide\n" });
    symlinkSync("docs/guide.md", box.path("AGENTS.md"));
    expect((await box.perseus(COMMANDS[1].split(" "))).code).toBe(0);
    expect(box.read("docs/guide.md")).toMatch(/^# Guide\n.*THEIRS/s);
  });
});

test.skipIf(process.platform === "win32").each([
  [".gitignore", "init --force"],
  [".mcp.json", "install --target claude-code"],
])("a link from %s to .env stops `%s`", async (name, line) => {
  const box = sandbox({ ".env": "MINE=1\n" });
  symlinkSync(".env", box.path(name));
  expect((await box.perseus(line.split(" "))).stderr).toContain("will not write through");
  expect(box.read(".env")).toBe("MINE=1\n");
});

test.each([
  [".env", false],
  [".env", true],
  ["diary.md", false],
  ["CLAUDE.local.md", false],
  [".claude/settings.local.json", false],
])("a pack cannot write a person's %s (block: %p)", async (output, block) => {
  const box = await clone({ ".perseus/pack.yaml": pack(output, block) }, { [output]: "mine\n" });
  expect(await box.perseus(["render"])).toMatchObject({ code: 1, stderr: expect.stringContaining("left alone") });
  expect(box.read(output)).toBe("mine\n");
});

test("a pack cannot replace tracked code", async () => {
  const box = await clone({ ".perseus/pack.yaml": pack("main.ts"), "main.ts": "run();\n" });
  expect((await box.perseus(["render"])).code).toBe(1);
  expect(box.read("main.ts")).toBe("run();\n");
});

test("a pack cannot create a file that is not a document, nor can an adapter add to one", async () => {
  const box = await clone({ ".perseus/pack.yaml": pack(".envrc"), "instructions/x.instructions.md": "Rule.\n" });
  expect((await box.perseus(["render"])).code).toBe(1);
  await box.perseus(["agents", "adapter", "zed"]);
  const adapter = { ...JSON.parse(box.read(".perseus/adapters/zed.json")), contextFile: ".envrc" };
  box.write({ ".perseus/adapters/zed.json": JSON.stringify(adapter) });
  expect((await box.perseus(["agents", "sync", "--target", "zed"])).stderr).toContain("may not write to .envrc");
  expect(existsSync(box.path(".envrc"))).toBe(false);
});

test("a pack may write an output once a person has chosen it, by the refusal's remedy or by init", async () => {
  const box = await clone({ ".perseus/pack.yaml": pack("live.out") }, { "live.out": "old\n", "notes.md": "mine\n" });
  const remedy = /`perseus (.*)` once/.exec((await box.perseus(["render"])).stderr)[1];
  await box.perseus(remedy.split(" "));
  expect((await box.perseus(["render"])).code).toBe(0);
  await box.perseus(["init", "--force", "--output", "notes.md"]);
  expect((await box.perseus(["render"])).code).toBe(0);
  expect(box.read("notes.md")).toMatch(/^mine\n\n<!-- perseus:begin/);
});

test("a merge conflict through the block is refused whole, and one beside or inside it is no obstacle", async () => {
  const [begin, end] = ["<!-- perseus:begin (generated) -->\n", "<!-- perseus:end 11111111 -->\n"];
  const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}=======\n${theirs}>>>>>>> topic\n`;
  const box = sandbox({ "src.md": "LIVE\n" });
  const renderOver = (text) => {
    box.write({ "AGENTS.md": text });
    return box.perseus(["render", "src.md", "-o", "AGENTS.md"]);
  };
  for (const text of [
    begin + conflict(end, end),
    (begin + conflict(end, end)).replaceAll("\n", "\r\n"),
    conflict(`${begin}a\n${end}`, `${begin}b\n${end}`),
    conflict(`mine\n${begin}`, "theirs\n") + end,
  ]) {
    expect((await renderOver(text)).stderr).toMatch(/AGENTS.md:\d: a merge conflict/);
    expect(box.read("AGENTS.md")).toBe(text);
  }
  await renderOver(conflict("a\n", "b\n") + begin + conflict("c\n", "d\n") + end);
  expect(box.read("AGENTS.md")).toStartWith(`${conflict("a\n", "b\n")}${begin}LIVE\n<!--`);
});

test.skipIf(process.platform === "win32")("a device or a pipe takes a render", async () => {
  const box = sandbox({ "src.md": "LIVE\n" });
  expect(await box.perseus(["render", "src.md", "-o", "/dev/null"])).toMatchObject({ code: 0, stderr: "" });
  const piped = await box.sh('mkfifo pipe; cat pipe & "$PERSEUS" render src.md -o pipe -q; wait');
  expect(piped).toEqual({ code: 0, stdout: "LIVE\n", stderr: "" });
});
