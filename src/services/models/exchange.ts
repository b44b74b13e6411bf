import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { type HttpResponse, parseHttpUrl, sendRequest } from "../../system/http.ts";
import { type Json, valueAt } from "../../text/key-path.ts";
import { oneLine } from "../../text/markdown.ts";
import { redactionMark } from "../../text/redaction.ts";
import type { ModelChoice } from "./choice.ts";
import { MODELS } from "./settings.ts";

const MAX_ERROR_LENGTH = 200;
const LIMIT_HINTS: Record<string, string> = {
  ETIMEDOUT: "Check the server, or raise `llm.timeout_s`.",
  EMSGSIZE: "Ask for less, or raise `llm.max_reply_bytes`.",
};

export function modelFailure(choice: ModelChoice, problem: string, hint: string | undefined): Failure {
  return new Failure(`no answer from the model ${choice.provider}:${choice.model}: ${problem}`, { hint, exitCode: 2 });
}

/** People give the server's root, its `/v1`, or the whole chat address. */
function endpoint(base: string, path: string): URL {
  const url = parseHttpUrl(base);
  url.pathname = url.pathname.replace(/(?:\/v1(?:\/chat\/completions)?|\/api\/chat)?\/*$/, "") + path;
  return url;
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

function statusHint(status: number): string {
  if (status === 401 || status === 403) return "Check the key that `llm.api_key_env` names.";
  if (status < 400) return "Redirects are not followed: configure the final address.";
  return status === 404 ? "Check the provider, the address and the model's name." : "Check the server's log.";
}

/** Posts JSON and gives the parsed answer. Every failure names the model. */
export async function exchange(
  choice: ModelChoice,
  path: string,
  body: object,
  maxBytes: number,
  ctx: Context,
): Promise<Json> {
  try {
    const key = apiKey(ctx);
    const url = endpoint(choice.url, path);
    const response = await sendRequest(url, {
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
      throw new Failure(`${url.origin} gave status ${response.status}${detail}`, { hint: statusHint(response.status) });
    }
    if (answer !== undefined) return answer;
    throw new Failure(`${url.origin} did not send JSON`, { hint: "Check the provider and the address." });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw modelFailure(choice, error.message, LIMIT_HINTS[error.details.code ?? ""] ?? error.details.hint);
  }
}
