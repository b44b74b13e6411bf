import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure } from "../harness.ts";

const SENTENCES = 200;
/** With its marks, 24 word pieces. */
const sentence = (day: number): string =>
  `Please find out why the nightly backup of the production database failed on day ${day} and tell me how to fix it`;

/** Each process has a state folder of its own, so that none finds another's vectors. */
async function throughput(box: Sandbox, processes: number): Promise<Figure> {
  const homes = Array.from({ length: processes }, (_, index) => `~/state-${processes}-${index}`);
  for (const home of homes) {
    for (let day = 0; day < SENTENCES; day++) box.write({ [`${home}/memory/vault/${day}.md`]: sentence(day) });
  }
  const startedAt = performance.now();
  const runs = homes.map((home) =>
    Bun.spawn([BINARY, "vault", "reindex"], { cwd: box.cwd, env: { ...box.env, PERSEUS_HOME: box.path(home) } }),
  );
  if ((await Promise.all(runs.map(({ exited }) => exited))).some(Boolean))
    throw new Error("`vault reindex` went wrong");
  const ms = performance.now() - startedAt;
  const note = `${Math.round((1000 * SENTENCES * processes) / ms)} sentences a second`;
  return { job: `encoder: ${SENTENCES} sentences in each of ${processes} processes`, ms, note };
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  box.write({ "~/.perseus/memory/vault/one.md": sentence(1) });
  const search = (name: string, query: string): Figure =>
    measure(box, `encoder: ${name}`, ["vault", "search", "--limit", "1", query], { expect: "backup" });
  return [
    search("a search that its phrase answers", sentence(1)),
    search("a search that encodes its sentence", sentence(2)),
    await throughput(box, 1),
    await throughput(box, 2),
  ];
}
