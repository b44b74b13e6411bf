import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type Server,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

/**
 * One client's messages, as JSON text in both directions. It stands in for the SDK's stdio transport, which
 * drops the requests in flight when its input ends, and answers nothing to a malformed line.
 */
export class Channel implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private readonly write: (json: string) => void;
  private readonly unanswered = new Set<unknown>();
  private whenIdle: (() => void) | undefined;

  constructor(factory: () => Server, write: (json: string) => void) {
    this.write = write;
    serveStdio(factory, { transport: this });
  }

  async start(): Promise<void> {}

  receive(json: string): void {
    const message = this.parse(json);
    if (!message) return;
    if ("method" in message && message.method === "notifications/cancelled") this.settle(message.params?.requestId);
    // A subscription is answered only when it ends.
    if ("method" in message && "id" in message && message.method !== "subscriptions/listen")
      this.unanswered.add(message.id);
    this.onmessage?.(message);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.write(JSON.stringify(message));
    if (!("method" in message)) this.settle(message.id);
  }

  /** Closes once every request has its answer. */
  async finish(): Promise<void> {
    if (this.unanswered.size > 0) await new Promise<void>((resolve) => (this.whenIdle = resolve));
    await this.close();
  }

  async close(): Promise<void> {
    this.whenIdle?.();
    const { onclose } = this;
    this.onclose = undefined;
    onclose?.();
  }

  refuse(message: string, code: number = INVALID_REQUEST, id: unknown = null): void {
    this.write(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } }));
  }

  private parse(json: string): JSONRPCMessage | undefined {
    let value: { id?: unknown } | null | undefined;
    try {
      value = JSON.parse(json);
      return parseJSONRPCMessage(value);
    } catch {
      if (value === undefined) this.refuse("the message is not JSON", PARSE_ERROR);
      else this.refuse("the message is not one JSON-RPC 2.0 message", INVALID_REQUEST, value?.id);
      return undefined;
    }
  }

  private settle(id: unknown): void {
    if (this.unanswered.delete(id) && this.unanswered.size === 0) this.whenIdle?.();
  }
}
