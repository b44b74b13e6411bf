import { integerSetting, numberSetting, textSetting } from "../../core/settings.ts";

const GUARDED = { guard: "always" } as const;

/** The section has had three names. The newest wins. */
function inGuideSection(...keys: string[]): string[] {
  return ["guide", "pythia", "oracle"].flatMap((section) => keys.map((key) => `${section}.${key}`));
}

export const MODELS = {
  provider: textSetting(
    "llm.provider",
    "ollama",
    "The provider when none is named: `ollama`, `daedalus`, `openai-compat`, `llamacpp` or `hermes`.",
    { ...GUARDED, aliases: inGuideSection("llm_provider", "provider") },
  ),
  model: textSetting("llm.model", "mistral", "The model when none is named.", {
    aliases: inGuideSection("ollama_model", "model"),
  }),
  url: textSetting("llm.url", null, "The model server. By default Ollama's address.", GUARDED),
  ollamaHost: textSetting("guide.ollama_host", "http://localhost:11434", "Ollama's address, unless `llm.url` is set.", {
    ...GUARDED,
    aliases: inGuideSection("ollama_host").slice(1),
    env: ["OLLAMA_HOST"],
  }),
  daedalusUrl: textSetting(
    "llm.daedalus_url",
    null,
    "The server for `daedalus`. By default Ollama's address.",
    GUARDED,
  ),
  daedalusModel: textSetting("llm.daedalus_model", "perseus-daedalus", "The model for `daedalus`."),
  hermesUrl: textSetting("llm.hermes_url", null, "The server for `hermes`. By default `llm.url`.", GUARDED),
  hermesModel: textSetting("llm.hermes_model", null, "The model for `hermes`. By default `llm.model`."),
  apiKeyVariable: textSetting(
    "llm.api_key_env",
    null,
    "The name of an environment variable whose value is sent to the model server as a bearer token.",
    GUARDED,
  ),
  timeout: numberSetting("llm.timeout_s", 30, "Seconds that one model call may take.", {
    min: 0.01,
    max: 3600,
    aliases: inGuideSection("llm_timeout_s"),
  }),
  maxReplyBytes: integerSetting("llm.max_reply_bytes", 1_048_576, "The size at which a model's reply is refused.", {
    min: 1,
    max: 16_777_216,
  }),
};
