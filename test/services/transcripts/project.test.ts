import { expect, test } from "bun:test";
import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { conversationChanges, type Look } from "../../../src/services/transcripts/changes.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";
import { claudePath, contextOf, jsonLines, said, used, writeClaude } from "../../support/transcripts.ts";

const sandbox = useSandboxes();
const INIT = "git init -q && git commit -q --allow-empty -m One";

async function listed(box, folder, ...flags) {
  box.cwd = folder;
  const { sessions } = JSON.parse((await box.perseus(["sessions", "list", "--json", ...flags])).stdout);
  return sessions.map(({ id }) => id).sort();
}

/** A conversation that starts now, between two pauses that a coarse file clock can tell apart. */
async function converse(box, id, folder, ...more) {
  await Bun.sleep(30);
  const [prompt] = said(`Mend ${id}`);
  writeClaude(box, id, [[{ ...prompt, timestamp: new Date().toISOString() }], ...more], { folder });
  await Bun.sleep(30);
}

test.each([
  ["handoff", ["handoff"]],
  ["a checkpoint alone", ["checkpoint", "--task", "Mend"]],
])(
  "conversations follow a repository that %s made known, and the next at its path gets only its own",
  async (_, command) => {
    const box = sandbox({ "../old/src/a": "" });
    const [old, moved] = [box.path("../old"), box.path("../moved")];
    await box.sh(`cd ../old && ${INIT}`);
    box.cwd = old;
    await box.perseus(command);
    await converse(box, "first", box.path("../old/src"), used("Write", { file_path: box.path("../old/src/a") }));
    box.cwd = box.ws;
    await box.sh(`mv ../old ../moved && mkdir ../old && cd ../old && ${INIT}`);
    await converse(box, "stranger", old);
    await converse(box, "second", moved);
    for (const _ of ["before either has recorded it", "after"]) {
      expect(await listed(box, old)).toEqual(["stranger"]);
      await box.perseus(["handoff"]);
      expect(await listed(box, moved)).toEqual(["first", "second"]);
      expect((await box.perseus(["handoff", "--session", "first"])).stdout).toContain("changed:** `src/a`");
    }
    box.cwd = box.ws;
    await box.sh(`mv ../moved ../third && mkdir ../moved && cd ../moved && ${INIT}`);
    expect(await listed(box, moved)).toEqual([]);
    expect(await listed(box, box.path("../third"))).toEqual(["first", "second"]);
  },
);

test("a repository that was made elsewhere and moved in gets nothing from before it came", async () => {
  const box = sandbox({ "../shop/a": "", "../fresh/a": "" });
  const shop = box.path("../shop");
  await box.sh(`cd ../shop && ${INIT}`);
  box.cwd = shop;
  await box.perseus(["handoff"]);
  box.cwd = box.ws;
  await box.sh(`cd ../fresh && ${INIT}`);
  await converse(box, "early", shop);
  await box.sh("mv ../shop ../retired && mv ../fresh ../shop");
  expect(await listed(box, shop)).toEqual([]);
  expect(await listed(box, box.path("../retired"))).toEqual(["early"]);
});

test("an excluded project is left out of every reading, with its worktrees and after a move", async () => {
  const box = sandbox({ "../secret/.perseus/config.yaml": "assistant:\n  exclude_projects: .\n" });
  await box.sh(`cd ../secret && ${INIT} && git worktree add -q ../twin`);
  await converse(box, "open", box.ws);
  await converse(box, "own", box.path("../secret"));
  await converse(box, "twin", box.path("../twin"));
  await converse(box, "deleted", box.path("~/clients/gone"));
  box.write({ "~/.perseus/config.yaml": "assistant:\n  exclude_projects: [~/clients]\n" });
  box.cwd = box.path("../secret");
  expect((await box.perseus(["handoff"])).stdout).toContain("`assistant.exclude_projects` names it");
  const stdin = JSON.stringify({ session_id: "own", cwd: box.cwd });
  expect((await box.perseus(["hook", "pre-compact", "--host", "claude-code"], { stdin })).stderr).toBe("");
  expect(await listed(box, box.ws, "--all")).toEqual(["open"]);
  expect((await box.perseus(["sessions", "show", "own"])).code).toBe(1);
  await box.sh("mv ../secret ../renamed && cd ../renamed && git worktree repair");
  box.cwd = box.path("../renamed");
  await box.perseus(["handoff"]);
  box.cwd = box.ws;
  for (const step of ["init", "export"]) await box.perseus(["archive", step, "--vault", box.path("~/Brain")]);
  const notes = readdirSync(box.path("~/Brain/Daily"), { recursive: true }).filter((name) => name.includes("mend"));
  expect(notes).toEqual([expect.stringContaining("open-")]);
});

test("a look tells which of this project's conversations changed or went since the last", () => {
  const box = sandbox();
  let look: Look | undefined;
  const changes = () => {
    const found = conversationChanges(contextOf(box), look);
    look = JSON.parse(JSON.stringify(found.look));
    return [found.changed.map(({ id }) => id).sort(), found.gone];
  };
  for (const id of ["a", "b"]) writeClaude(box, id, [said("Mend the sail")]);
  writeClaude(box, "empty", [said("<command-name>/clear</command-name>")]);
  writeClaude(box, "other", [said("Mend the sail")], { folder: `${box.ws}-other` });
  expect(changes()).toEqual([["a", "b"], []]);
  expect(changes()).toEqual([[], []]);
  appendFileSync(box.path(claudePath(box.ws, "empty")), jsonLines(said("Now the boom")));
  rmSync(box.path(claudePath(box.ws, "a")));
  expect(changes()).toEqual([["empty"], ["claude-code:a"]]);
  box.write({ ".perseus/config.yaml": "assistant:\n  exclude_projects: [.]\n" });
  expect(changes()).toEqual([[], expect.arrayContaining(["claude-code:b", "claude-code:empty"])]);
});

test("version 1 of a workspace's stays, and of a path's holders, is read", async () => {
  const box = sandbox();
  const fixture = (name) => readFileSync(join(ROOT, "test/fixtures/identity", name), "utf8");
  const { key } = contextOf(box).identity;
  writeClaude(box, "before", [said("Mend")], { folder: "/projects/old", at: 1_779_047_000 });
  writeClaude(box, "after", [said("Mend")], { folder: "/projects/old", at: 1_779_049_000 });
  writeClaude(box, "here", [said("Mend")]);
  box.write({ [`~/.perseus/projects/paths/${key}.json`]: fixture("holders-v1.json") });
  expect(await listed(box, box.ws)).toEqual([]);
  const stays = fixture("stays-v1.json").replace('"$WS"', JSON.stringify(box.ws));
  box.write({ [`~/.perseus/projects/stays/${key}.json`]: stays });
  expect(await listed(box, box.ws)).toEqual(["before", "here"]);
});
