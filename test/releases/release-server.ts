import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { tarGzip, zip } from "../../scripts/releases/archives.ts";
import { assemble } from "../../scripts/releases/assemble.ts";
import { archiveName, isWindows, TARGETS } from "../../scripts/releases/targets.ts";

/** A release whose programs are shell scripts: each prints a version, and names its target in a comment. */
export function writeRelease(folder, { repository = "", program = "echo perseus 2.1.0" } = {}) {
  mkdirSync(folder, { recursive: true });
  for (const target of TARGETS) {
    const bytes = Buffer.from(`#!/bin/sh\n${program}\n# ${target.name}\n`);
    const archive = isWindows(target)
      ? zip([{ name: "perseus.exe", bytes, mode: 0o755 }])
      : tarGzip([{ name: "perseus", bytes, mode: 0o755 }]);
    writeFileSync(join(folder, archiveName(target)), archive);
  }
  assemble(folder, repository);
}

const head = (status, length) => `HTTP/1.1 ${status}\r\nContent-Length: ${length}\r\nConnection: close\r\n\r\n`;

/** Ways to answer a request for an archive. They need a bare socket, because a real server would not lie. */
export const ANSWERS = {
  whole: (bytes) => [head("200 OK", bytes.length), bytes],
  // Byte 9 of a gzip is only a note of the system that wrote it, so nothing but the checksum can object.
  altered: (bytes) => [head("200 OK", bytes.length), bytes.with(9, bytes[9] ^ 1)],
  cutOff: (bytes) => [head("200 OK", bytes.length), bytes.subarray(0, 40)],
  missing: () => [head("404 Not Found", 0)],
};

export async function serveRelease(folder, answer = ANSWERS.whole) {
  const server = createServer((socket) => {
    socket.on("error", () => socket.destroy());
    socket.once("data", (request) => {
      const name = String(request).split(" ")[1].slice(1);
      const parts = (name === "SHA256SUMS" ? ANSWERS.whole : answer)(readFileSync(join(folder, name)));
      socket.end(Buffer.concat(parts.map((part) => Buffer.from(part))));
    });
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return { url: `http://127.0.0.1:${server.address().port}`, [Symbol.dispose]: () => server.close() };
}
