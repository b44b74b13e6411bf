import { afterEach, expect, test } from "bun:test";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { askModel, chooseModel, embed } from "../../../src/services/models/store.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop(true))));

/** A sandbox whose config names a mock model server. */
function withModel(respond, config = "") {
  const calls = [];
  const fetch = async (request) => {
    calls.push({
      path: new URL(request.url).pathname,
      key: request.headers.get("authorization"),
      ...(await request.json()),
    });
    return respond(calls.at(-1), box);
  };
  servers.push(Bun.serve({ hostname: "127.0.0.1", port: 0, fetch }));
  const box = sandbox({ "~/.perseus/config.yaml": `llm:\n  url: ${servers.at(-1).url}v1\n${config}` });
  return { box, calls };
}

const says = (content) => Response.json({ message: { content }, choices: [{ message: { content } }] });
const shown = async (box) => (await box.perseus(["memory", "show"])).stdout;
const contextOf = (box, env = {}) => new Context({ cwd: box.ws, env: { ...box.env, ...env }, stderr() {} }, FEATURES);

test("a checkpoint made while the model answers is kept, and the reply adds no section", async () => {
  const { box, calls } = withModel(async (_, box) => {
    if (calls.length > 1) return says("## Key Decisions\nThe later story.");
    await box.perseus(["checkpoint", "--task", "Meanwhile"]);
    return says("The earlier story.");
  }, "memory:\n  llm_provider: ollama:qwen3:8b\n");
  await box.perseus(["checkpoint", "--task", "First"]);
  await box.perseus(["memory", "update"]);
  expect(calls.map(({ path, model }) => `${path} ${model}`)).toEqual(Array(2).fill("/api/chat qwen3:8b"));
  const text = await shown(box);
  expect(text).toMatch(/> The later story\.[\s\S]*\| Meanwhile \|/);
  expect(text.match(/^## /gm)).toHaveLength(5);
});

test.each([
  ["status 500 (out of memory)", () => Response.json({ error: "out of memory" }, { status: 500 })],
  ["did not send JSON", () => new Response("<html>")],
  ["holds no text", () => says(" ")],
  ["cut off", () => Response.json({ choices: [{ message: { content: "We decided" }, finish_reason: "length" }] })],
  ["Try again in 120 s", () => new Response("", { status: 429, headers: { "retry-after": "120" } })],
  ["llm.max_reply_bytes", () => says("x".repeat(2000))],
  ["llm.timeout_s", () => new Response(new ReadableStream()), 0.05],
])("a failure keeps the old narrative: %s", async (message, respond, seconds = 30) => {
  const { box } = withModel(
    respond,
    `  max_reply_bytes: 1000\n  timeout_s: ${seconds}\nmemory:\n  llm_provider: llamacpp\n`,
  );
  expect(await box.perseus(["checkpoint", "--task", "Kept"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(message),
  });
  const before = await shown(box);
  expect(before).toContain("| Kept |");
  expect((await box.perseus(["memory", "compact"])).code).toBe(2);
  expect(await shown(box)).toBe(before);
});

test("a question goes out masked, with the key; a repository cannot turn the model on", async () => {
  const { box, calls } = withModel(() => says("<think>hm</think>Speed."), "  api_key_env: MODEL_KEY\n");
  box.write({ ".perseus/config.yaml": "memory:\n  llm_provider: ollama\n" });
  await box.perseus(["checkpoint", "--task", "Cart"], { env: { MODEL_KEY: "k1" } });
  expect(calls).toEqual([]);
  const args = ["memory", "query", `why ghp_${"FAKE".repeat(9)}`, "--llm", "openai-compat"];
  expect((await box.perseus(args, { env: { MODEL_KEY: "k1" } })).stdout).toBe("Speed.\n");
  expect(calls).toMatchObject([{ path: "/v1/chat/completions", key: "Bearer k1", stream: false }]);
  expect(JSON.stringify(calls)).not.toContain("FAKEFAKE");
});

test("embeddings come back in order, batch by batch", async () => {
  const { box } = withModel(({ input }) => {
    const data = input.map((text, index) => ({ index, embedding: [Number(text), 1] })).reverse();
    return Response.json({ data, embeddings: [[1]] });
  });
  const ctx = contextOf(box);
  const texts = Array.from({ length: 70 }, (_, n) => String(n));
  const vectors = await embed(chooseModel({ llm: "hermes" }, ctx), texts, ctx);
  expect(vectors.map(([first]) => String(first))).toEqual(texts);
  await expect(embed(chooseModel({ llm: "ollama" }, ctx), texts, ctx)).rejects.toThrow("one vector for each text");
});

test("older spellings and OLLAMA_HOST choose the model", () => {
  const box = sandbox({ "~/.perseus/config.yaml": "oracle:\n  model: old\npythia:\n  ollama_model: newer\n" });
  const ctx = contextOf(box, { OLLAMA_HOST: "0.0.0.0:9" });
  expect(chooseModel({}, ctx)).toMatchObject({ provider: "ollama", model: "newer", url: "http://127.0.0.1:9/" });
  expect(chooseModel({ llm: "daedalus" }, ctx).model).toBe("perseus-daedalus");
  expect(() => chooseModel({ llm: "gpt" }, ctx)).toThrow("unknown model provider");
});

function ask(box, request, user = "Why?") {
  const ctx = contextOf(box);
  return askModel(chooseModel({ llm: "openai-compat", ...request }, ctx), { system: "Be brief.", user }, ctx);
}

test.each([
  ["openai-compat", "", "/v1/chat/completions"],
  ["openai-compat", "proxy/", "/proxy/v1/chat/completions"],
  ["openai-compat", "v1beta/openai/", "/v1beta/openai/chat/completions"],
  ["openai-compat", "api/paas/v4", "/api/paas/v4/chat/completions"],
  ["openai-compat", "deployments/m/chat/completions?api-version=1", "/deployments/m/chat/completions"],
  ["ollama", "v1/chat/completions", "/api/chat"],
  ["ollama", "proxy/api/chat", "/proxy/api/chat"],
])("%s at /%s is asked at %s", async (llm, address, path) => {
  const { box, calls } = withModel(() => says("Yes."));
  await ask(box, { llm, "model-url": `${servers.at(-1).url}${address}` });
  expect(calls[0].path).toBe(path);
});

test.each([
  ["First I weigh it.\n</think>\n\nYes.", "Yes."],
  ["Strip `</think>` first.", "Strip `</think>` first."],
  ["Tags such as <think>a</think> stay.", "Tags such as <think>a</think> stay."],
  [
    [
      { type: "thinking", text: "Hm." },
      { type: "text", text: "Ye" },
      { type: "text", text: "s." },
    ],
    "Yes.",
  ],
])("the content %j is the reply %j", async (content, reply) => {
  expect(await ask(withModel(() => says(content)).box)).toBe(reply);
});

test("Ollama is given room for a long prompt, and may cut neither it nor the reply", async () => {
  const { box, calls } = withModel(({ options }) =>
    options ? says("Yes.") : Response.json({ message: { content: "We" }, done_reason: "length" }),
  );
  expect(await ask(box, { llm: "ollama" }, "tide ".repeat(10_000))).toBe("Yes.");
  expect(calls[0]).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 32_768 } });
  await expect(ask(box, { llm: "ollama" })).rejects.toThrow("cut off");
});

test("a busy server is asked again when it says, but only twice", async () => {
  const busy = (when) => new Response("", { status: 503, headers: { "retry-after": when } });
  const { box, calls } = withModel(() =>
    calls.length === 2 ? says("Yes.") : busy(calls[1] ? new Date(0).toUTCString() : "0"),
  );
  expect(await ask(box)).toBe("Yes.");
  await expect(ask(box)).rejects.toThrow("status 503");
  expect(calls).toHaveLength(5);
});
