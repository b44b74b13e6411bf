// Measures `perseus recall` on conversations of the LoCoMo benchmark, which is not part of the project.
// usage: bun scripts/recall-quality.ts FILE… [--cold N]
// Each FILE holds one conversation with its questions. The index starts empty, and the questions are asked in order.
// With `--cold N`, only every Nth is asked, each as the very first call. Questions without an answer are left out.
import { readFileSync, rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { Sandbox } from "../test/support/sandbox.ts";
import { replied, said, writeClaude } from "../test/support/transcripts.ts";

const UNANSWERABLE = 5;

interface Turn {
  speaker: string;
  dia_id: string;
  text: string;
}

/** Gives the benchmark's name for each message, by its conversation and number. */
function writeConversations(data: Record<string, unknown>, box: Sandbox): Map<string, string> {
  const names = new Map<string, string>();
  for (let session = 1; data[`session_${session}`]; session++) {
    const start = Date.parse(`${String(data[`session_${session}_date_time`]).replace(/.* on /, "")} 12:00 UTC`);
    const turns = (data[`session_${session}`] as Turn[]).map(({ speaker, dia_id, text }, at) => {
      names.set(`s${session} ${at + 1}`, dia_id);
      const [record] = speaker === data.speaker_a ? said(text) : replied(text);
      return { ...record, timestamp: new Date(start + at * 1000).toISOString() };
    });
    writeClaude(box, `s${session}`, turns);
  }
  return names;
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { cold: { type: "string" } } });
const shares: number[] = [];
for (const file of positionals) {
  const data = JSON.parse(readFileSync(file, "utf8"));
  const box = new Sandbox();
  try {
    const names = writeConversations(data, box);
    const known = new Set(names.values());
    for (const [at, { question, evidence = [], category }] of data.qa.entries()) {
      const wanted: string[] = evidence.filter((name: string) => known.has(name));
      if (category === UNANSWERABLE || wanted.length === 0 || at % Number(values.cold ?? 1) !== 0) continue;
      if (values.cold) rmSync(box.path("~/.perseus/cache"), { recursive: true, force: true });
      const { results } = JSON.parse((await box.perseus(["recall", "--json", "--", question])).stdout);
      const found = results.map(({ id, message }: { id: string; message: number }) => names.get(`${id} ${message}`));
      shares.push(wanted.filter((name) => found.includes(name)).length / wanted.length);
    }
  } finally {
    box.remove();
  }
  const mean = shares.reduce((sum, share) => sum + share, 0) / shares.length;
  console.log(`${shares.length} questions so far: recall@10 ${mean.toFixed(3)}`);
}
