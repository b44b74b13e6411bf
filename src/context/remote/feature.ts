import { CORE } from "../../core/core-settings.ts";
import { directive, type Feature } from "../../core/definitions.ts";
import { REMOTE } from "./settings.ts";

export const perseusDirective = directive({
  name: "perseus",
  summary: "Show the context that another machine's `perseus serve` renders, marked as foreign",
  details:
    "The server, and each redirect, must match `foreign_resolver.allowlist`. On the first line of a source `@perseus` is the header, whatever follows it; further down it is this directive only before a URL.",
  example: "@perseus https://context.example.com/workspace/api @cache ttl=300",
  params: {
    url: {
      type: "string",
      positional: true,
      required: true,
      summary: "The server, with or without `/workspace/NAME`",
    },
  },
  onlyBefore: /^\s+(?:url=)?["']?[a-z][\w+.-]*:\/\//i,
  effects: ["network"],
  personal: true,
  gate: CORE.allowRemote,
  cacheable: true,
  resources: ({ url }) => [{ kind: "foreign", value: url }],
  lint: async () => (await import("./directives.ts")).lintPerseus,
}).loads(async () => (await import("./directives.ts")).perseus);

export const remote: Feature = {
  title: "Serving",
  directives: [perseusDirective],
  settings: Object.values(REMOTE),
};
