// Measures `vault search` against plain BM25 on a public question-to-passage set, which is not part of the project.
// usage: bun scripts/search-quality.ts PATH [odd|even]
// PATH is a JSON file in SQuAD's format, or a folder with the Cranfield collection (cran.all.1400, cran.qry, cranqrel).
// `odd` or `even` takes every other question: choose weights on the odd ones, and report the even ones.
// The commands run in this process, or in dist/perseus with PERSEUS_TEST_BINARY=1.
import { Database } from "bun:sqlite";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isStopWord } from "../src/search/words.ts";
import { Sandbox } from "../test/support/sandbox.ts";

const DEPTH = 10;

interface Question {
  text: string;
  /** Indexes of passages. */
  relevant: number[];
}

interface Collection {
  passages: string[];
  questions: Question[];
}

function readSquad(path: string): Collection {
  const articles: { paragraphs: { context: string; qas: { question: string; is_impossible?: boolean }[] }[] }[] =
    JSON.parse(readFileSync(path, "utf8")).data;
  const paragraphs = articles.flatMap((article) => article.paragraphs);
  return {
    passages: paragraphs.map(({ context }) => context),
    questions: paragraphs.flatMap(({ qas }, index) =>
      qas.filter((entry) => !entry.is_impossible).map(({ question }) => ({ text: question, relevant: [index] })),
    ),
  };
}

function readCranfield(folder: string): Collection {
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  const texts = (name: string) =>
    read(name)
      .split(/^\.I .*$/m)
      .slice(1)
      .map((record) => record.slice(record.indexOf("\n.W") + 3).replace(/\s+/g, " "));
  // Questions are numbered by their place in the file, whatever their own labels say.
  const judgements = read("cranqrel")
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([, , grade]) => grade > 0);
  return {
    passages: texts("cran.all.1400"),
    questions: texts("cran.qry").map((text, index) => ({
      text,
      relevant: judgements.filter(([question]) => question === index + 1).map(([, passage]) => passage - 1),
    })),
  };
}

/** SQLite's BM25 (k1 1.2, b 0.75) over Porter stems, with stop words removed from passages and questions. */
function plainSearch(passages: string[]): (question: string) => number[] {
  const words = (text: string) => (text.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !isStopWord(word));
  const database = new Database(":memory:");
  database.run("CREATE VIRTUAL TABLE passages USING fts5(body, tokenize = 'porter unicode61')");
  for (const [index, passage] of passages.entries()) {
    database.run("INSERT INTO passages (rowid, body) VALUES (?, ?)", [index, words(passage).join(" ")]);
  }
  const best = database.query(`SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ${DEPTH}`);
  return (question) => best.values(`"${words(question).join('" OR "')}"`).flat() as number[];
}

async function vaultSearch(box: Sandbox, question: string): Promise<number[]> {
  const run = await box.perseus(["vault", "search", "--json", "--limit", String(DEPTH), "--", question]);
  if (run.stdout === "") throw new Error(`vault search failed: ${run.stderr}`);
  return JSON.parse(run.stdout).results.map(({ id }: { id: string }) => Number(id.split("-").at(-1)));
}

function report(name: string, questions: Question[], rankings: number[][]): void {
  const mean = (measure: (found: number[], relevant: number[]) => number) =>
    (questions.reduce((sum, { relevant }, i) => sum + measure(rankings[i], relevant), 0) / questions.length).toFixed(3);
  const gain = (hits: boolean[]) => hits.reduce((sum, hit, place) => sum + (hit ? 1 / Math.log2(place + 2) : 0), 0);
  const recall = mean((found, relevant) => relevant.filter((index) => found.includes(index)).length / relevant.length);
  const ndcg = mean(
    (found, relevant) =>
      gain(found.map((index) => relevant.includes(index))) / gain(relevant.slice(0, DEPTH).map(() => true)),
  );
  console.log(`${name}: recall@${DEPTH} ${recall}, nDCG@${DEPTH} ${ndcg}`);
}

const [path, half] = process.argv.slice(2);
if (!path || (half && half !== "odd" && half !== "even")) {
  console.error("usage: bun scripts/search-quality.ts PATH [odd|even]");
  process.exit(2);
}
const collection = statSync(path).isDirectory() ? readCranfield(path) : readSquad(path);
const { passages } = collection;
const questions = collection.questions.filter((_, index) => !half || index % 2 === (half === "odd" ? 0 : 1));
console.log(`${passages.length} passages, ${questions.length} questions`);

const plain = plainSearch(passages);
report(
  "plain BM25",
  questions,
  questions.map(({ text }) => plain(text)),
);
const box = new Sandbox();
try {
  for (const [index, passage] of passages.entries()) {
    box.write({ [`~/.perseus/memory/vault/passage-${index}.md`]: `${passage.trim()}\n` });
  }
  await box.perseus(["vault", "reindex"]);
  const rankings: number[][] = [];
  for (const { text } of questions) rankings.push(await vaultSearch(box, text));
  report("vault search", questions, rankings);
} finally {
  box.remove();
}
