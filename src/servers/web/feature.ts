import { command, type Feature } from "../../core/definitions.ts";
import { SERVE } from "./settings.ts";

const PORT = { type: "integer", min: 0, max: 65_535, label: "PORT" } as const;

export const serveCommand = command({
  name: "serve",
  summary: "Serve a read-only view of the workspace over HTTP, or a language server for editors",
  details: [
    "The index shows the context, narrative, tasks and health, and links to each route. With `serve.auth_token` set, every request needs it as a bearer token, or as the password that a browser asks for. An address other than loopback needs a token.",
    "On loopback the Host header must be a loopback name or address, so have a reverse proxy send `Host: localhost`. Any other address without a token exits 2, unless you pass `--i-understand-no-auth` or set `serve.allow_insecure_remote`. A token in an untrusted workspace's config is required of clients when you have none of your own, but permits neither another address nor other workspaces' records. `--json` prints `{url, port, workspace, token_required}` on one line once it listens.",
    "Each request reads the files and the config again, except the `serve.*` keys. It may fill caches and run what the source's gates allow, but `@context-diff` keeps its baseline and `@capture` stores nothing. Secrets are masked, and so are the server's own token and shared secret if they have 8 or more characters.",
    "With `--lsp`, each file belongs to the workspace that it lies in, unless `--workspace` or `--tcp` holds all to one. Open files are checked again whenever one is saved. A hover previews nothing that runs a command, uses the network, writes or renders another source.",
  ].join("\n\n"),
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
