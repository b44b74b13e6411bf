import { expect, test } from "bun:test";
import { useClients, useProjects } from "./client.ts";

const sandbox = useProjects();
const { listen } = useClients();
// Written out, and not imported, so that a change to the limit fails here.
const LIMIT = 4 * 1024 * 1024;
const pingOfSize = (id, bytes) => JSON.stringify({ jsonrpc: "2.0", id, method: "ping" }).padEnd(bytes);

test("stdio answers a message of 4 MiB, refuses one a byte longer, and goes on", async () => {
  const stdin = `${[pingOfSize(1, LIMIT), pingOfSize(2, LIMIT + 1), pingOfSize(3, 0)].join("\n")}\n`;
  const { stdout } = await sandbox().binary(["mcp", "serve"], { stdin });
  const answers = Bun.JSONL.parse(stdout);
  expect(answers.flatMap(({ id, result }) => (result ? id : []))).toEqual([1, 3]);
  expect(answers.flatMap(({ error }) => error?.message ?? [])).toEqual([expect.stringContaining(`${LIMIT} bytes`)]);
});

test("HTTP reads a message of 4 MiB, and refuses one a byte longer", async () => {
  const url = await listen(sandbox(), "http");
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const post = (bytes) => fetch(new URL("/mcp", url), { method: "POST", headers, body: pingOfSize(1, bytes) });
  expect((await post(LIMIT)).status).toBe(200);
  expect((await post(LIMIT + 1)).status).toBe(413);
});
