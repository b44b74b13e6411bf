import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { parseHttpUrl } from "../../system/http.ts";
import { MODELS } from "./settings.ts";

const PROTOCOLS = {
  ollama: "ollama",
  daedalus: "ollama",
  "openai-compat": "openai",
  llamacpp: "openai",
  hermes: "openai",
} as const;
const OLLAMA_PORT = "11434";

export type Provider = keyof typeof PROTOCOLS;

export interface ModelChoice {
  provider: Provider;
  protocol: (typeof PROTOCOLS)[Provider];
  model: string;
  url: string;
}

/** As the flags `--llm`, `--model` and `--model-url` give it. Config fills in the rest. */
export interface ModelRequest {
  llm?: string;
  model?: string;
  "model-url"?: string;
}

/** Ollama's own variable may be a bare host, or the address that the server listens on. */
function ollamaAddress(ctx: Context): string {
  const written = ctx.setting(MODELS.ollamaHost).trim();
  if (written.includes("://")) return written;
  const url = parseHttpUrl(`http://${written.replace(/^(?:0\.0\.0\.0)?(?=:|$)/, "127.0.0.1")}`);
  if (!/:\d+(?:\/|$)/.test(written)) url.port = OLLAMA_PORT;
  return url.href;
}

function configuredUrl(provider: Provider, ctx: Context): string {
  if (provider === "daedalus") return ctx.setting(MODELS.daedalusUrl) ?? ollamaAddress(ctx);
  const own = provider === "hermes" ? ctx.setting(MODELS.hermesUrl) : null;
  return own ?? ctx.setting(MODELS.url) ?? ollamaAddress(ctx);
}

function configuredModel(provider: Provider, ctx: Context): string {
  if (provider === "daedalus") return ctx.setting(MODELS.daedalusModel);
  return (provider === "hermes" ? ctx.setting(MODELS.hermesModel) : null) ?? ctx.setting(MODELS.model);
}

/** Contacts nothing. `usualModel` is a feature's own setting, which ranks below the flags and above `llm.model`. */
export function chooseModel(request: ModelRequest, ctx: Context, usualModel?: string | null): ModelChoice {
  // A model's name may hold colons of its own, as in `ollama:qwen3:8b`.
  const [name = "", ...modelParts] = (request.llm || ctx.setting(MODELS.provider)).trim().split(":");
  const provider = name.toLowerCase() as Provider;
  if (!Object.hasOwn(PROTOCOLS, provider)) {
    throw new Failure(`unknown model provider "${name}"`, {
      hint: `Use one of ${Object.keys(PROTOCOLS).join(", ")}.`,
      exitCode: 2,
    });
  }
  return {
    provider,
    protocol: PROTOCOLS[provider],
    model: request.model || modelParts.join(":") || usualModel || configuredModel(provider, ctx),
    url: request["model-url"] || configuredUrl(provider, ctx),
  };
}
