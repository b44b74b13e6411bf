import { command, type Feature } from "../../core/definitions.ts";
import { SERVE } from "./settings.ts";

const PORT = { type: "integer", min: 0, max: 65_535, label: "PORT" } as const;

export const serveCommand = command({
  name: "serve",
  summary: "Serve a read-only view of the workspace over HTTP, or a language server for editors",
  details:
    "The index shows the context, narrative, tasks and health, and links to each route. With `serve.auth_token` set, every request needs it as a bearer token, or as the password that a browser asks for. An address other than loopback needs a token.",
  example: "perseus serve --port 7991",
  params: {
    port: { ...PORT, default: 7991, summary: "The port; 0 takes a free one" },
    host: { type: "string", label: "HOST", summary: "The address to listen on, in place of `serve.bind_host`" },
    "generate-token": { type: "boolean", summary: "Print a random value for `serve.auth_token`, and stop" },
    "i-understand-no-auth": { type: "boolean", summary: "Listen beyond this machine with no token" },
    lsp: { type: "boolean", summary: "Run the language server" },
    stdio: { type: "boolean", summary: "With --lsp: talk over standard input and output (the default)" },
    tcp: { ...PORT, summary: "With --lsp: listen on this loopback port" },
    "allow-lsp-mutations": { type: "boolean", summary: "With --lsp: allow commands that change stored state" },
  },
}).loads(async () => (await import("./commands.ts")).serve);

export const webView: Feature = {
  title: "Serving",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [serveCommand],
  settings: Object.values(SERVE),
};
