import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { type HttpRequest, type HttpResponse, parseHttpUrl, sendRequest } from "../../system/http.ts";
import { type Json, valueAt } from "../../text/key-path.ts";
import { oneLine } from "../../text/markdown.ts";
import { redactionMark } from "../../text/redaction.ts";
import type { ModelChoice } from "./choice.ts";
import { MODELS } from "./settings.ts";

const MAX_ERROR_LENGTH = 200;
const MAX_TRIES = 3;
const PATHS = {
  ollama: { chat: "/api/chat", embed: "/api/embed" },
  openai: { chat: "/chat/completions", embed: "/embeddings" },
};
const LIMIT_HINTS: Record<string, string> = {
  ETIMEDOUT: "Check the server, or raise `llm.timeout_s`.",
  EMSGSIZE: "Ask for less, or raise `llm.max_reply_bytes`.",
};

type Job = "chat" | "embed";

export function modelFailure(choice: ModelChoice, problem: string, hint: string | undefined): Failure {
  return new Failure(`no answer from the model ${choice.provider}:${choice.model}: ${problem}`, { hint, exitCode: 2 });
}

/** People give the server's root, the root of one version of its API, or the whole chat address. */
function endpoint({ url: address, protocol }: ModelChoice, job: Job): URL {
  const url = parseHttpUrl(address);
  const [, root = "", chatPath] = /^(.*?)(?:(\/chat\/completions)|\/api\/chat)?\/*$/.exec(url.pathname) ?? [];
  const version = chatPath || /\/v\d\w*(?:\/|$)/.test(root) ? "" : "/v1";
  url.pathname = (protocol === "ollama" ? root.replace(/\/v1$/, "") : root + version) + PATHS[protocol][job];
  return url;
}

/** The seconds that a busy server asks us to wait. It gives them as a number or as a date. */
function askedWait({ status, headers }: HttpResponse): number | undefined {
  const asked = status === 429 || status === 503 ? (headers.get("retry-after") ?? "") : "";
  const seconds = /^\d+(?:\.\d+)?$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** Waits as a busy server asks, while that leaves time for another try. */
async function sendPatiently(url: URL, request: HttpRequest): Promise<HttpResponse> {
  const deadline = performance.now() + request.timeoutSeconds * 1000;
  let { timeoutSeconds } = request;
  for (let tries = 1; ; tries++) {
    const response = await sendRequest(url, { ...request, timeoutSeconds });
    const wait = askedWait(response);
    timeoutSeconds = Math.floor((deadline - performance.now()) / 1000 - (wait ?? 0));
    if (wait === undefined || tries === MAX_TRIES || timeoutSeconds < 1) return response;
    await Bun.sleep(wait * 1000);
  }
}

function apiKey(ctx: Context): string | undefined {
  const variable = ctx.setting(MODELS.apiKeyVariable);
  if (!variable) return undefined;
  const key = ctx.host.env[variable]?.trim();
  if (key && /^[!-~]+$/.test(key)) return key;
  // The name is left out, in case the key itself was written there.
  throw new Failure("the variable that `llm.api_key_env` names holds no usable key", {
    hint: "Export it, or remove that setting.",
  });
}

function parsedBody({ body }: HttpResponse): Json | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    return undefined;
  }
}

function statusHint(response: HttpResponse): string {
  const { status } = response;
  const wait = askedWait(response);
  if (wait !== undefined) return `The server is busy. Try again in ${Math.ceil(wait)} s, or raise \`llm.timeout_s\`.`;
  if (status === 401 || status === 403) return "Check the key that `llm.api_key_env` names.";
  if (status < 400) return "Redirects are not followed: configure the final address.";
  return status === 404 ? "Check the provider, the address and the model's name." : "Check the server's log.";
}

/** Posts JSON and gives the parsed answer. Every failure names the model. */
export async function exchange(
  choice: ModelChoice,
  job: Job,
  body: object,
  maxBytes: number,
  ctx: Context,
): Promise<Json> {
  try {
    const key = apiKey(ctx);
    const url = endpoint(choice, job);
    const response = await sendPatiently(url, {
      headers: { "content-type": "application/json", ...(key ? { authorization: `Bearer ${key}` } : {}) },
      body: JSON.stringify({ model: choice.model, ...body }),
      timeoutSeconds: ctx.setting(MODELS.timeout),
      maxBytes,
    });
    const answer = parsedBody(response);
    const said = valueAt(answer, ["error", "message"]) ?? valueAt(answer, ["error"]);
    if (response.status >= 300 || typeof said === "string") {
      const reason = typeof said === "string" ? (key ? said.replaceAll(key, redactionMark("secret")) : said) : "";
      const detail = reason && ` (${oneLine(ctx.redact(reason), MAX_ERROR_LENGTH)})`;
      throw new Failure(`${url.origin} gave status ${response.status}${detail}`, { hint: statusHint(response) });
    }
    if (answer !== undefined) return answer;
    throw new Failure(`${url.origin} did not send JSON`, { hint: "Check the provider and the address." });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw modelFailure(choice, error.message, LIMIT_HINTS[error.details.code ?? ""] ?? error.details.hint);
  }
}
