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
  details: [
    "Without `--llm` it prints the prompt and contacts nothing. Exits 1 for a bad source or reply, and 2 when generation is off or the call fails.",
    "A citation holds when its source is known, its lines exist, and its quote has a letter or digit and appears in those lines character for character. Others are removed. A claim needs one citation that holds, and a conflict needs two different ones. Sources must lie in the workspace. They are masked before the model sees them, and so is the result.",
    "`--json` gives `claims`, `dropped_claims` with reasons, `conflicts`, `dropped_conflicts`, `sources`, `model`, `prompt`, `raw_response`, `redaction` counts and, on failure, `error`.",
  ].join("\n\n"),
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
    "Prints nothing unless `generation.enabled` is on. Each line before an `@end` names one more source. Add `@cache ttl=N`, or every render calls the model; with it, a change to a source does. Claims are kept by the rules of `perseus synthesize`.",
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
