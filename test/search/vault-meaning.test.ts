import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const STORE = "~/.perseus/cache/vectors.db";

const NOTES = {
  stew: "Slow cooking makes a stew tender.",
  tuning: "Slow SQL selects need a Postgres index.",
  backups: "Postgres is backed up nightly.",
  joke: "Our band is called Slow Database Queries, after a violin and a goat.",
  login: "Authentication uses signed cookies.",
};

const noteFiles = (notes) =>
  Object.fromEntries(notes.map(([id, text]) => [`~/.perseus/memory/vault/${id}.md`, `---\nid: ${id}\n---\n${text}\n`]));

async function ids(run, query) {
  return JSON.parse((await run(["vault", "search", query, "--json"])).stdout).results.map(({ id }) => id);
}

function storedCount(box) {
  using database = new Database(box.path(STORE));
  return database.query("SELECT count(*) FROM vectors").values()[0][0];
}

// The binary reads the encoder from inside itself, which is another path than a run from source takes.
test.each(["perseus", "binary"])("%s: meaning orders matches behind the phrase, and adds close ones", async (how) => {
  const box = sandbox(noteFiles(Object.entries(NOTES)));
  const run = (args) => box[how](args);
  expect((await ids(run, "slow database queries")).slice(0, 2)).toEqual(["joke", "tuning"]);
  expect(await ids(run, "how does login work")).toEqual(["login"]);
  expect(await ids(run, '"login" process')).toEqual([]);
  expect(await ids(run, "who won the battle of Hastings")).toEqual([]);
});

test("a write encodes its own text, a search a piece of the backlog, and reindex all of it", async () => {
  const long = "The ferry leaves the harbour when the tide is high enough to clear the bar. ".repeat(7);
  const box = sandbox(noteFiles(Array.from({ length: 40 }, (_, n) => [`n${n}`, `Berth b${n}. ${long}`])));
  await box.perseus(["vault", "add", NOTES.login]);
  expect(storedCount(box)).toBe(1);
  expect((await ids(box.perseus.bind(box), "how does login work"))[0]).toStartWith("authentication");
  expect(storedCount(box)).toBeWithin(10, 40);
  await box.perseus(["vault", "reindex"]);
  expect(storedCount(box)).toBe(41);
});

test.each([
  ["notes", (n, text) => noteFiles([[`n${n}`, text]])],
  ["skills", (n, text) => ({ [`.claude/skills/s${n}/SKILL.md`]: `---\nname: s${n}\ndescription: ${text}\n---\n` })],
])("a prompt hook leaves a backlog of %s to the background, and then pauses", async (_, filesOf) => {
  const long = "The ferry leaves the harbour when the tide is high enough to clear the bar. ".repeat(5);
  const box = sandbox({});
  const addAndPrompt = async (numbers) => {
    for (const n of numbers) box.write(filesOf(n, `Berth b${n}. ${long}`));
    await box.binary(["hook", "prompt", "--host", "claude-code"], {
      stdin: '{"session_id": "a", "prompt": "when do the late boats leave the harbour"}',
    });
  };
  const isEncoded = () => {
    try {
      return storedCount(box) === 3;
    } catch {
      // The other process is writing.
      return false;
    }
  };
  await addAndPrompt([1, 2, 3]);
  while (!isEncoded()) await Bun.sleep(50);
  await Bun.sleep(500);
  await addAndPrompt([4]);
  await Bun.sleep(500);
  expect(storedCount(box)).toBe(3);
});

test("a damaged store of vectors is made again", async () => {
  const box = sandbox({ ...noteFiles([["login", NOTES.login]]), [STORE]: "not a database\n".repeat(100) });
  expect(await ids(box.perseus.bind(box), "how does login work")).toEqual(["login"]);
  expect(storedCount(box)).toBe(1);
});
