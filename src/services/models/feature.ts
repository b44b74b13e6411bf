import type { Feature } from "../../core/definitions.ts";
import { MODELS } from "./settings.ts";

/** The flags of every command that can use a model. `chooseModel` takes their values. */
export const MODEL_PARAMS = {
  llm: { type: "string", label: "PROVIDER[:MODEL]", summary: "Use a model, such as `ollama:llama3.1`" },
  model: { type: "string", label: "NAME", summary: "The model's name" },
  "model-url": { type: "string", label: "URL", summary: "The model server's address" },
} as const;

export const models: Feature = { title: "Memory", settings: Object.values(MODELS) };
