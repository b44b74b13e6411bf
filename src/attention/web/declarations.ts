import { type Command, command } from "../../core/definitions.ts";

const PORT = { type: "integer", min: 0, max: 65_535, label: "PORT" } as const;

export const serveCommand = command({
  name: "keryx serve",
  summary: "Serve the attention inbox as a web page",
  details:
    "It prints a link that logs one browser in, unless an assistant or a worker started it. The link names `keryx.inbox_url` when that is set, since a login counts under one host name. Behind a proxy, list the proxy's host names in `KERYX_ALLOWED_HOSTS`, with commas. `--json` prints `{url, port, board, link}` on one line once it listens.",
  example: "perseus keryx serve --port 4173",
  params: {
    port: { ...PORT, summary: "The port, in place of `PORT` or 4173; 0 takes a free one" },
    host: { type: "string", label: "HOST", summary: "The address to listen on, in place of `HOST` or 127.0.0.1" },
    "i-understand-no-auth": { type: "boolean", summary: "Listen beyond this machine, where logins travel unencrypted" },
  },
}).loads(async () => (await import("./commands.ts")).serve);

export const loginCommand = command({
  name: "keryx login",
  summary: "Print a link that logs a browser in to the web inbox, or a token for a script",
  details:
    "A link works once, within an hour, and its browser stays logged in. A token goes in the header `Authorization: Bearer TOKEN`. Only hashes are stored, so neither can be shown again.",
  example: "perseus keryx login\nperseus keryx login --token",
  decides: { act: "make a login link or token" },
  params: {
    url: { type: "string", label: "URL", summary: "The inbox's address, in place of `keryx.inbox_url`" },
    token: { type: "boolean", summary: "Print a token, which lasts until `keryx logout`" },
  },
}).loads(async () => (await import("./login-command.ts")).login);

const logoutCommand = command({
  name: "keryx logout",
  summary: "Log every browser out of the web inbox, and revoke every link and token",
  example: "perseus keryx logout",
  params: {},
}).loads(async () => (await import("./login-command.ts")).logout);

export const demoCommand = command({
  name: "keryx demo",
  summary: "Serve the inbox on a throwaway board of sample cards",
  details:
    "It needs no login, reads none of your settings or cards, runs and sends nothing, and removes its board when it stops.",
  example: "perseus keryx demo",
  params: { port: { ...PORT, default: 0, summary: "The port; 0 takes a free one" } },
}).loads(async () => (await import("./commands.ts")).demo);

export const WEB_COMMANDS: readonly Command[] = [serveCommand, loginCommand, logoutCommand, demoCommand];
