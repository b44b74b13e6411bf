// A loopback model that speaks the clients' streaming protocols, and keeps every request.

export interface ToolCall {
  name: string;
  /** Codex groups an MCP server's tools under one. */
  namespace?: string;
  /** Text is for one of Codex's free-form tools. */
  input: object | string;
}

type Event = { type?: string; [key: string]: unknown };

const MAX_WAIT_MS = 5000;

function anthropic(call: ToolCall | undefined, text: string): Event[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = call
    ? { type: "tool_use", id: `toolu_${crypto.randomUUID().slice(0, 8)}`, name: call.name, input: {} }
    : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text };
  const id = `msg_${crypto.randomUUID()}`;
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responses(call: ToolCall | undefined, text: string): Event[] {
  const payload =
    typeof call?.input === "string"
      ? { type: "custom_tool_call", input: call.input }
      : { type: "function_call", arguments: JSON.stringify(call?.input) };
  const item = call
    ? { call_id: crypto.randomUUID(), name: call.name, namespace: call.namespace, ...payload }
    : { type: "message", role: "assistant", id: "m1", content: [{ type: "output_text", text }] };
  return [
    { type: "response.created", response: { id: "r1" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "r1" } },
  ];
}

function chatCompletions(call: ToolCall | undefined, text: string): Event[] {
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: `c${crypto.randomUUID().slice(0, 8)}`, type: "function", function: called }] }
    : { content: text };
  return [
    { id: "r1", choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
    { id: "r1", choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
  ];
}

function gemini(call: ToolCall | undefined, text: string): Event[] {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

function protocolOf(path: string): (call: ToolCall | undefined, text: string) => Event[] {
  if (path.endsWith("/messages")) return anthropic;
  if (path.endsWith("/responses")) return responses;
  return path.endsWith("/chat/completions") ? chatCompletions : gemini;
}

export class MockModel {
  /** The body of each request. */
  readonly requests: string[] = [];
  /** The answer that is no tool call. */
  text = "Done.";
  /** How many web searches Codex has asked of its provider. */
  searches = 0;
  /** Made in answer to the next request that offers this tool. Every other answer is plain text. */
  nextCall: ToolCall | undefined;
  /** After the call, answers wait a while for a request with this text: a client may quit before its subagent starts. */
  awaited: string | undefined;
  /** Where set, it answers in place of the above. */
  script: ((request: string) => Promise<ToolCall | undefined>) | undefined;
  private readonly server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch: (request) => this.answer(request),
  });
  readonly url = `http://127.0.0.1:${this.server.port}`;

  private async callFor(body: string): Promise<ToolCall | undefined> {
    if (this.script) return this.script(body);
    const call = body.includes(`"name":"${this.nextCall?.name}"`) ? this.nextCall : undefined;
    if (call) this.nextCall = undefined;
    if (this.awaited && body.includes(this.awaited)) this.awaited = undefined;
    const deadline = Date.now() + MAX_WAIT_MS;
    while (!call && !this.nextCall && this.awaited && Date.now() < deadline) await Bun.sleep(20);
    return call;
  }

  private async answer(request: Request): Promise<Response> {
    const body = await request.text();
    if (request.url.endsWith("/search")) {
      this.searches++;
      return new Response("{}", { status: 404 });
    }
    if (body) this.requests.push(body);
    const events = protocolOf(new URL(request.url).pathname)(await this.callFor(body), this.text);
    const stream = events.map(
      (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    );
    return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
  }

  stop(): void {
    void this.server.stop(true);
  }
}
