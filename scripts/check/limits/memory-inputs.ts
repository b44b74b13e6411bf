// What people and assistants said: transcripts, prompts and the queries of recall.
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { claudePath, jsonLines, replied, said, used } from "../../../test/support/transcripts.ts";
import type { Growth } from "./growth.ts";
import { type Files, type Job, repeated } from "./run.ts";
import { command, MIB, piped, type Trial, trial } from "./trial.ts";

const READERS = ["handoff", "review --json", "recall anchor", "suggest anchor", "hook session-start"];
const SKILL = { "skills/moor/SKILL.md": "---\nname: moor\ndescription: Drop the anchor\n---\n" };
const PROMPT = JSON.stringify({ session_id: "one", prompt: "moor and drop the anchor" });

function transcript(turns: object[][], box: Sandbox): Files {
  const records = turns.flat().map((record) => ({ cwd: box.ws, timestamp: "2026-05-18T09:00:00Z", ...record }));
  return { [claudePath(box.ws, "one")]: jsonLines(records) };
}

function reading(line: string, turns: object[][], box: Sandbox): Job {
  return piped(line, "{}", { ...SKILL, ...transcript(turns, box) });
}

function exchanges(count: number): object[][] {
  return Array.from({ length: count }, (_, i) => [
    said(`Always drop anchor ${i} before berth ${i}. Never use dock${i}.`),
    used("Bash", { command: `moor ${i}` }, i % 2 === 0, "failed"),
    replied(`We decided to keep buoy ${i}.`),
  ]).flat();
}

function recall(query: string, message: string, box: Sandbox): Job {
  return command("recall --json", transcript([said(message)], box), query);
}

export const MEMORY_TRIALS: readonly Trial[] = [
  trial(
    "recall of a message's end",
    100_000,
    (n, box) => recall('"zebra"', `${"sea ".repeat(n).slice(0, n - 6)} zebra`, box),
    /^(?!.*zebra)/s,
  ),
  trial(
    "transcript statement",
    400,
    (n, box) => reading("review --json", [said(`${"Always use pnpm in this repo for".padEnd(n - 1, " xy")}.`)], box),
    /^(?!.*pnpm)/s,
  ),
  trial(
    "statements that review shows",
    20,
    (n, box) =>
      reading(
        "review",
        Array.from({ length: n }, (_, i) => said(`Never deploy service ${i} on Fridays.`)),
        box,
      ),
    /1 more/,
  ),
  trial(
    "prose of a message",
    4000,
    (n, box) =>
      reading("review --json", [said(`${"It rains".padEnd(n - 32, " here")}\n\nNever deploy on a Friday night`)], box),
    /^(?!.*Friday)/s,
  ),
  trial("hook input, in MiB", 16, (n) => piped("hook prompt", PROMPT.padStart(n * MIB), SKILL), /^(?!.*moor)/s),
];

export const MEMORY_GROWTH: readonly Growth[] = [
  ...READERS.map((line) => ({
    name: `transcript for ${line}`,
    count: 500,
    job: (n: number, box: Sandbox) => reading(line, exchanges(n), box),
  })),
  ...["a", "<a>", "`", "always ", "\n", "<system-reminder>"].map((piece) => ({
    name: `transcript message ${JSON.stringify(piece)}`,
    count: Math.floor(100_000 / piece.length),
    job: (n: number, box: Sandbox) =>
      reading("hook session-start", [said(`Mend it. ${piece.repeat(n)}`), replied(piece.repeat(n))], box),
  })),
  ...["a", '"', "ab OR ", "aB", "漢"].map((piece) => ({
    name: `recall query ${JSON.stringify(piece)}`,
    count: Math.floor(10_000 / piece.length),
    job: (n: number, box: Sandbox) => recall(`anchor ${piece.repeat(n)}`, "Drop the anchor.", box),
  })),
  {
    name: "recall query of many words",
    count: 4000,
    job: (n, box) => {
      const words = repeated(n, (i) => `w${i} `);
      return recall(words, words, box);
    },
  },
];
