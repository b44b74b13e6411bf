import { command, type Feature } from "../../core/definitions.ts";
import { PREFETCH } from "./settings.ts";

export const prefetchCommand = command({
  name: "prefetch",
  summary: "Warm the cache for a source by the rules in `prefetch.rules`",
  details: [
    "It renders nothing, and skips what a gate would refuse. Exits 1 when a directive failed.",
    "A rule fires once if its trigger fits any directive in the source's graph. A trigger is a directive with globs, or a map of `directive`, `kind`, `args`, `args_pattern`, `resource_kind` and `resource`, which are case-blind globs, and `args_contains`, a plain substring. What is warmed must be a cacheable one-line directive with `@cache`. Each is reported as `ran`, `failed` or `skipped`.",
    "With `prefetch.adaptive.enabled`, a candidate's score is the share of its patterns found, as typed or by stem, in the narrative or in the accepted suggestions among the last 50. The `daedalus` backend gives only the scores, and if it fails the patterns decide.",
  ].join("\n\n"),
  example: "perseus prefetch .perseus/context.md",
  params: { source: { type: "string", positional: true, summary: "By default `.perseus/context.md`" } },
}).loads(async () => (await import("./commands.ts")).prefetch);

export const prefetch: Feature = { title: "Context", commands: [prefetchCommand], settings: Object.values(PREFETCH) };
