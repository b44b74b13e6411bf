import { command, directive, type Feature } from "../../core/definitions.ts";
import { MODEL_PARAMS } from "../../services/models/feature.ts";
import { GENERATION } from "./settings.ts";

const consistency = { type: "boolean", summary: "Look for disagreements between the sources" } as const;

export function listedSources(list: string = ""): string[] {
  return list.split(",").flatMap((name) => name.trim() || []);
}

export const synthesizeCommand = command({
  name: "synthesize",
  summary: "Have a model answer from files, keeping only claims that quote them exactly",
  details:
    "Without `--llm` it prints the prompt and contacts nothing. Exits 1 for a bad source or reply, and 2 when generation is off or the call fails.",
  example: 'perseus synthesize "What is next?" --source ROADMAP.md --llm ollama --enable-generation',
  params: {
    question: { type: "string", positional: true, required: true, summary: "What to answer" },
    source: { type: "list", required: true, label: "FILE", summary: "A file in the workspace; repeat for more" },
    ...MODEL_PARAMS,
    "enable-generation": { type: "boolean", summary: "Allow this call although `generation.enabled` is off" },
    "consistency-mode": consistency,
  },
}).loads(async () => (await import("./commands.ts")).synthesize);

export const synthesizeDirective = directive({
  name: "synthesize",
  aliases: ["syn"],
  summary: "A model's answer from files, labelled as generated, with an exact quote for each claim",
  details:
    "Prints nothing unless `generation.enabled` is on. Each line before an `@end` names one more source. Add `@cache ttl=N`, or every render calls the model.",
  example: '@synthesize question="What is next?" source="ROADMAP.md" @cache ttl=3600',
  form: "optional-block",
  params: {
    question: { type: "string", required: true, summary: "What to answer" },
    source: { type: "string", aliases: ["sources"], summary: "Files, separated by commas" },
    label: { type: "string", default: "Synthesis", summary: "The title" },
    "consistency-mode": consistency,
  },
  effects: ["read", "model"],
  personal: true,
  resources: ({ source }) => listedSources(source).map((value) => ({ kind: "file", value })),
}).loads(async () => (await import("./directives.ts")).synthesize);

export const synthesis: Feature = {
  title: "Context",
  commands: [synthesizeCommand],
  directives: [synthesizeDirective],
  settings: Object.values(GENERATION),
};
