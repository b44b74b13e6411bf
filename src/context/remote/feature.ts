import { CORE } from "../../core/core-settings.ts";
import { directive, type Feature } from "../../core/definitions.ts";
import { REMOTE } from "./settings.ts";

export const perseusDirective = directive({
  name: "perseus",
  summary: "Show the context that another machine's `perseus serve` renders, marked as foreign",
  details: [
    "The server, and each redirect, must match `foreign_resolver.allowlist`. On the first line of a source `@perseus` is the header, whatever follows it; further down it is this directive only before a URL.",
    "It asks for `SERVER/api/context`, and `/workspace/NAME` adds `?workspace=NAME`. A Perseus server has one workspace, and answers with it whatever the name. The text is masked, loses its control characters and is never resolved. A render for `/api/context` contacts no further server, so servers may read each other.",
    "An allowlist entry admits the same origin, at or under its path by whole segments; one with no scheme admits HTTP and HTTPS. A redirect may not go from HTTPS to HTTP, and carries no token. Private addresses, loopback aside, need `foreign.allow_internal`. A name is looked up for that check and again for the request, so list only names whose DNS you trust. Once `foreign.shared_secret` is set, an answer must be signed, which shows who wrote it but not when.",
  ].join("\n\n"),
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
