import { join } from "node:path";
import { templateCard } from "../../../src/attention/cards/template.ts";
import { openDatabase } from "../../../src/system/database.ts";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, median } from "../harness.ts";
import { fillBoard } from "./attention.ts";

async function timed(
  job: string,
  request: Request,
  expected: string,
  runs: number = 21,
  before?: () => Promise<unknown>,
): Promise<Figure> {
  const times: number[] = [];
  while (times.length < runs) {
    await before?.();
    const startedAt = performance.now();
    const body = await (await fetch(request, { proxy: false })).text();
    times.push(performance.now() - startedAt);
    if (!body.includes(expected)) throw new Error(`${request.url} went wrong:\n${body.slice(0, 2000)}`);
  }
  return { job: `\`keryx serve\` with 10,000 cards: ${job}`, ms: median(times) };
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  await fillBoard(box);
  const server = box.start(["keryx", "serve", "--port", "0", "--json"]);
  try {
    const { url } = JSON.parse(Buffer.from((await server.stdout.getReader().read()).value).toString());
    const authorization = `Bearer ${(await box.binary(["keryx", "login", "--token"])).stdout.trim()}`;
    const api = (path: string): Request => new Request(`${url}/api/${path}`, { headers: { authorization } });
    let made = 0;
    const addCard = (): Promise<unknown> => {
      const card = { ...templateCard("chat", "keryx-chat", 0), idempotency_key: `keryx:chat:new-${made++}` };
      box.write({ "card.json": JSON.stringify(card) });
      return box.binary(["keryx", "create-card", "card.json"]);
    };
    const figures = [
      await timed("the inbox list, 2,000 waiting", api("cards"), '"total":2000'),
      await timed("the review log", api("cards?list=log"), '"total":8000'),
      await timed("a waiting card", api("cards/t_00000000"), '"band":"trusted"'),
      await timed("a finished card", api("cards/t_00000001"), '"result_summary"'),
      await timed("the check for changes", api("pulse"), '"waiting":2000'),
      await timed("the policy view", api("policies"), '"approved":8000', 3),
      await timed("`/api/tasks`, the server's first request", api("tasks"), "t_0000270f", 1),
      await timed("`/api/tasks`, unchanged", api("tasks"), "t_0000270f"),
      await timed("`/api/tasks`, after a new card", api("tasks"), "keryx:chat:new-0", 5, addCard),
      await timed("the metrics view, after a new card", api("activity"), '"humanApprovals":8000', 5, addCard),
    ];
    const database = openDatabase(join(box.state, "keryx", "board.db"));
    database.run("UPDATE cards SET status = 'blocked'; UPDATE revision SET number = number + 1");
    database.close();
    return [...figures, await timed("the inbox list, all waiting", api("cards"), `"total":${10_000 + made}`)];
  } finally {
    server.kill();
    await server.exited;
  }
}
