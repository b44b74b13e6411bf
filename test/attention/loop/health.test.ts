import { expect, test } from "bun:test";
import { gistOfError } from "../../../src/services/workers/reply.ts";
import { useLoops } from "./loop.ts";

const loop = useLoops();
const doctor = async (box) => (await box.perseus(["keryx", "doctor"])).stdout;
const FRAMES = "    at Module._compile (node:internal/modules/cjs/loader:1554:14)\n".repeat(12);

test.each([
  [
    `/opt/mail.js:1\nthrow new Error(why);\n^\n\nError: the token expired\n${FRAMES}\nNode.js v22.1.0\n`,
    "Error: the token expired",
  ],
  ['Traceback (most recent call last):\n  File "mail.py", line 1\n    fetch()\nKeyError: token\n', "KeyError: token"],
  ["no route to host\n", "no route to host"],
  [`first ${"x".repeat(900)} last`, `first ${"x".repeat(144)} … ${"x".repeat(145)} last`],
])("the gist of error output %#", (output, gist) => {
  expect(gistOfError(output)).toBe(gist);
});

test("doctor asks a webhook's server whether it is there, and sends nothing to the hook", async () => {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      requests.push(`${request.method} ${new URL(request.url).pathname}`);
      return new Response(null, { status: 404 });
    },
  });
  const box = loop({ keryx: { notify_target: `ntfy+${server.url}topic` } });
  expect(await doctor(box).finally(() => server.stop(true))).toMatch(/^OK notify/m);
  expect(requests).toEqual(["HEAD /"]);
  expect(await doctor(box)).toMatch(/^(WARN|FAIL) notify: .*refused/m);
});

test("doctor names a collector that is overdue or waits for trust", async () => {
  const box = loop({ keryx: { collectors: [{ name: "mail", command: ["true"], every_minutes: 15 }] } });
  await box.json(["collect", "mail"]);
  expect(await doctor(box)).toMatch(/^OK cron/m);
  box.env.PERSEUS_NOW = "2026-05-27T12:00:00Z";
  box.write({ ".perseus/config.yaml": "keryx:\n  collectors: [{name: ci, command: [sh]}]\n" });
  expect(await doctor(box)).toMatch(/^WARN cron: keryx-mail is overdue.*keryx-ci waits for/m);
});
