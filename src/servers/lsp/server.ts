import { PassThrough } from "node:stream";
import { AbstractMessageWriter, createConnection, type Message } from "vscode-languageserver";
import { createProtocolConnection, StreamMessageReader } from "vscode-languageserver-protocol/node";
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { untilStopped } from "../../system/signals.ts";
import { listenOnLoopback, type Peer, standardPeer } from "../../system/streams.ts";
import { Session } from "./session.ts";

const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
/** How long a closed input may take to drain, when it ended inside a message. */
const DRAIN_MS = 1000;
const INPUT_ENDED = "$/perseus/inputEnded";

function frame(message: object): string {
  const json = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`;
}

/** Writes at once, so that no answer is still queued when the process ends. */
class PeerWriter extends AbstractMessageWriter {
  private readonly peer: Peer;

  constructor(peer: Peer) {
    super();
    this.peer = peer;
  }

  async write(message: Message): Promise<void> {
    this.peer.write(frame(message));
  }

  end(): void {}
}

/**
 * Serves one editor, and gives what was wrong with the way it left, if anything. The package's Node entry point
 * would end the process instead, and with it every other TCP client.
 */
async function converse(peer: Peer, allowMutations: boolean, ctx: Context): Promise<string | undefined> {
  const { promise: ended, resolve: end } = Promise.withResolvers<string | undefined>();
  const input = new PassThrough();
  const reader = new StreamMessageReader(input);
  reader.partialMessageTimeout = 0;
  const drop = (problem: string): void => {
    input.pause();
    end(problem);
  };
  // A web page can post to a loopback port, so nothing that follows a bad header may be read.
  reader.onError((error) =>
    error instanceof SyntaxError
      ? ctx.warn("skipped a message that is not JSON")
      : drop("the client does not speak LSP"),
  );
  let unread = 0;
  const messageStrategy = {
    handleMessage(message: Message, next: (message: Message) => void | Promise<void>): void | Promise<void> {
      unread = 0;
      return next(message);
    },
  };
  const exit = (code: number): void => end(code === 0 ? undefined : "the editor sent `exit` before `shutdown`");
  const connection = createConnection(
    (logger) => createProtocolConnection(reader, new PeerWriter(peer), logger, { messageStrategy }),
    { shutdownReceived: false, initialize() {}, exit },
  );
  const session = new Session(connection, allowMutations, ctx);
  connection.onNotification(INPUT_ENDED, () => end(undefined));
  connection.listen();
  peer.input.on("data", (chunk: Uint8Array) => {
    unread += chunk.length;
    if (unread > MAX_MESSAGE_BYTES) drop(`a message is over the limit of ${MAX_MESSAGE_BYTES} bytes`);
    else input.write(chunk);
  });
  peer.input.on("error", () => end(undefined));
  peer.input.on("end", () => {
    // It queues behind the messages that are still being read.
    input.write(frame({ jsonrpc: "2.0", method: INPUT_ENDED }));
    setTimeout(() => end(undefined), DRAIN_MS);
  });
  const problem = await ended;
  await session.idle();
  await Bun.sleep(1);
  connection.dispose();
  return problem;
}

/** `tcp` is a loopback port. Without one it uses the standard streams. */
export async function serveLanguage(tcp: number | undefined, allowMutations: boolean, ctx: Context): Promise<void> {
  if (tcp === undefined) {
    const problem = await converse(standardPeer(ctx.host), allowMutations, ctx);
    if (problem) throw new Failure(problem);
    return;
  }
  // Any local program can connect, so a client cannot choose another workspace.
  const pinned = ctx.fresh();
  const stopped = untilStopped();
  const address = await listenOnLoopback(tcp, async (peer) => {
    const problem = await converse(peer, allowMutations, pinned);
    if (problem) ctx.warn(problem);
  });
  ctx.host.stderr(`Serving LSP at ${address}\n`);
  await stopped;
}
