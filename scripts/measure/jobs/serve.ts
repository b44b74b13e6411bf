import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, median } from "../harness.ts";

const CLIENTS = 50;
const REQUESTS_EACH = 20;

async function timedGet(url: string): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(url, { proxy: false });
  const body = await response.text();
  if (!response.ok || !body.includes("Measure the server")) throw new Error(`${url} went wrong:\n${body}`);
  return performance.now() - startedAt;
}

async function load(url: string, clients: number): Promise<number> {
  const times: number[] = [];
  const client = async (): Promise<void> => {
    for (let count = 0; count < REQUESTS_EACH; count++) times.push(await timedGet(url));
  };
  await Promise.all(Array.from({ length: clients }, client));
  return median(times);
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  await box.sh('git init -q -b main && "$PERSEUS" init && "$PERSEUS" checkpoint --task "Measure the server"');
  const server = box.start(["serve", "--port", "0", "--json"]);
  try {
    const { url } = JSON.parse(Buffer.from((await server.stdout.getReader().read()).value).toString());
    const figures: Figure[] = [];
    for (const path of ["/context", "/"]) {
      figures.push(
        { job: `\`serve\`: ${path} on the starter context, one client`, ms: await load(url + path, 1) },
        {
          job: `\`serve\`: ${path}, ${CLIENTS} parallel clients`,
          ms: await load(url + path, CLIENTS),
          note: `${CLIENTS * REQUESTS_EACH} requests, no error`,
        },
      );
    }
    return figures;
  } finally {
    server.kill();
    await server.exited;
  }
}
