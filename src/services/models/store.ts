import type { Context } from "../../core/context.ts";
import { type Json, valueAt } from "../../text/key-path.ts";
import { chatRequest, replyIn } from "./chat.ts";
import type { ModelChoice } from "./choice.ts";
import { exchange, modelFailure } from "./exchange.ts";
import { MODELS } from "./settings.ts";

export { chooseModel, type ModelChoice, type ModelRequest } from "./choice.ts";

const EMBED_BATCH = 64;
const MAX_BYTES_PER_VECTOR = 256 * 1024;

export interface Prompt {
  system: string;
  user: string;
}

/** The reply's text, never empty. Secrets are masked before the prompt leaves; mask the reply before storing it. */
export async function askModel(choice: ModelChoice, prompt: Prompt, ctx: Context): Promise<string> {
  const messages = (["system", "user"] as const).map((role) => ({ role, content: ctx.redact(prompt[role]) }));
  const request = chatRequest(choice, messages);
  return replyIn(await exchange(choice, "chat", request, ctx.setting(MODELS.maxReplyBytes), ctx), choice);
}

function vectorsIn(answer: Json, { protocol }: ModelChoice): unknown[] {
  const list = valueAt(answer, [protocol === "ollama" ? "embeddings" : "data"]);
  if (!Array.isArray(list)) return [];
  if (protocol === "ollama") return list;
  const indexOf = (item: Json): number => Number(valueAt(item, ["index"]) ?? 0);
  return list.toSorted((a, b) => indexOf(a) - indexOf(b)).map((item) => valueAt(item, ["embedding"]));
}

function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);
}

/** One vector for each text, in order and all of one length. */
export async function embed(choice: ModelChoice, texts: readonly string[], ctx: Context): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (let start = 0; start < texts.length; start += EMBED_BATCH) {
    const input = texts.slice(start, start + EMBED_BATCH).map((text) => ctx.redact(text));
    const batch = vectorsIn(
      await exchange(choice, "embed", { input }, input.length * MAX_BYTES_PER_VECTOR, ctx),
      choice,
    );
    vectors.push(...batch.filter(isVector).map((vector) => Float32Array.from(vector)));
    const isEven = vectors.slice(start).every(({ length }) => length === vectors[0]?.length);
    if (vectors.length !== start + input.length || !isEven) {
      throw modelFailure(choice, "the reply does not hold one vector for each text", "Name an embedding model.");
    }
  }
  return vectors;
}
