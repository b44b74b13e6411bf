// Writes ToolE as a set for scripts/suggest-quality.ts, from a checkout of github.com/HowieHwong/MetaTool.
// usage: bun scripts/measure/toole.ts CHECKOUT FOLDER
import { join } from "node:path";

const ASKED_EVERY = 20;
const TAUGHT_EACH = 10;
/** The columns are a query, which may be quoted, and its tool. */
const ROW = /^(?:"((?:[^"]|"")*)"|([^,\n]*)),(.*)$/gm;

const [checkout, folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: bun scripts/measure/toole.ts CHECKOUT FOLDER");
  process.exit(2);
}
const tools = await Bun.file(join(checkout, "dataset/plugin_des.json")).json();
const table = await Bun.file(join(checkout, "dataset/data/all_clean_data.csv")).text();
const tasks = Array.from(table.matchAll(ROW).drop(1), ([, quoted, bare, tool]) => ({
  text: bare ?? quoted.replaceAll('""', '"'),
  right: [tool],
}));
const queries = tasks.filter((_, index) => index % ASKED_EVERY === 0);
const asked = new Set(queries.map(({ text }) => text));
const unasked = tasks.filter(({ text }) => !asked.has(text));
const accepted = [...Map.groupBy(unasked, ({ right }) => right[0]).values()].flatMap((all) =>
  all.slice(0, TAUGHT_EACH),
);
const catalogue = Object.entries(tools).map(([name, description]) => ({ name, description }));
for (const [name, records] of Object.entries({ catalogue, queries, accepted }))
  await Bun.write(join(folder, `${name}.jsonl`), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
