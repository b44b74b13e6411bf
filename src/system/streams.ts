import type { AddressInfo } from "node:net";
import type { Readable } from "node:stream";
import type { Host } from "./host.ts";
import { listenFailure } from "./server.ts";

const LOOPBACK = "127.0.0.1";
const MAX_CONNECTIONS = 32;
const NEWLINE = 10;

/** The lines of standard input as they arrive. One over `maxBytes` is dropped, and comes as undefined. */
export async function* inputLines(maxBytes: number): AsyncGenerator<string | undefined> {
  const decoder = new TextDecoder();
  let parts: Uint8Array[] = [];
  let size = 0;
  const add = (part: Uint8Array): void => {
    size += part.length;
    if (size <= maxBytes) parts.push(part);
  };
  const take = (): string | undefined => {
    const line = size > maxBytes ? undefined : decoder.decode(Buffer.concat(parts));
    parts = [];
    size = 0;
    return line;
  };
  for await (const chunk of Bun.stdin.stream()) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      yield take();
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}

/** The other end of a conversation. */
export interface Peer {
  input: Readable;
  write(text: string): void;
}

export function standardPeer(host: Host): Peer {
  return { input: process.stdin, write: host.stdout };
}

/** Gives the address. Each connection is closed when `serve` is done with it. */
export async function listenOnLoopback(port: number, serve: (peer: Peer) => Promise<void>): Promise<string> {
  const { createServer } = await import("node:net");
  const server = createServer({ allowHalfOpen: true, noDelay: true }, async (socket) => {
    await serve({ input: socket, write: (text) => socket.writable && socket.write(text) });
    socket.destroySoon();
  });
  server.maxConnections = MAX_CONNECTIONS;
  return new Promise((resolve, reject) => {
    server.on("error", (error) => reject(listenFailure(`${LOOPBACK}:${port}`, error)));
    server.listen(port, LOOPBACK, () => resolve(`${LOOPBACK}:${(server.address() as AddressInfo).port}`));
  });
}

/** The characters that are typed on the terminal, without waiting for Enter. Ctrl-C and Ctrl-D end them. */
export async function* pressedKeys(): AsyncGenerator<string> {
  process.stdin.setRawMode(true);
  try {
    for await (const chunk of process.stdin.iterator({ destroyOnReturn: false })) {
      // An arrow or function key comes as an escape and letters, which nobody typed.
      for (const key of String(chunk).split("\u001b", 1)[0] ?? "") {
        if (key === "\u0003" || key === "\u0004") return;
        yield key;
      }
    }
  } finally {
    process.stdin.setRawMode(false);
    process.stdin.destroy();
  }
}
