import { command, type Feature } from "../../core/definitions.ts";
import { PREFETCH } from "./settings.ts";

export const prefetchCommand = command({
  name: "prefetch",
  summary: "Warm the cache for a source by the rules in `prefetch.rules`",
  details: "It renders nothing, and skips what a gate would refuse. Exits 1 when a directive failed.",
  example: "perseus prefetch .perseus/context.md",
  params: { source: { type: "string", positional: true, summary: "By default `.perseus/context.md`" } },
}).loads(async () => (await import("./commands.ts")).prefetch);

export const prefetch: Feature = { title: "Context", commands: [prefetchCommand], settings: Object.values(PREFETCH) };
