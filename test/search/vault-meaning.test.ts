import { expect, test } from "bun:test";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();

const NOTES = {
  stew: "Slow cooking makes a stew tender.",
  tuning: "Slow SQL selects need a Postgres index.",
  backups: "MySQL dumps run nightly.",
  joke: "Our band is called Slow Database Queries, after a violin and a goat.",
  lunch: "Lunch is at noon.",
};

// The binary reads the vectors from inside itself, which is another path than a run from source takes.
test.each(["perseus", "binary"])("%s: meaning orders matches, behind the phrase, and adds none", async (how) => {
  const box = sandbox();
  for (const [id, text] of Object.entries(NOTES)) {
    box.write({ [`~/.perseus/memory/vault/${id}.md`]: `---\nid: ${id}\n---\n${text}\n` });
  }
  const ids = async (...flags) => {
    const { stdout } = await box[how](["vault", "search", "slow database queries", "--json", ...flags]);
    return JSON.parse(stdout).results.map(({ id }) => id);
  };
  expect(await ids()).toEqual(["joke", "tuning", "stew"]);
  expect(await ids("--limit", "2")).toEqual(["joke", "tuning"]);
});
