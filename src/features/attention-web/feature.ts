import { command, type Feature } from "../../core/definitions.ts";

const PORT = { type: "integer", min: 0, max: 65_535, label: "PORT" } as const;

export const serveCommand = command({
  name: "keryx serve",
  summary: "Serve the attention inbox as a web page",
  details:
    "There is no login, so whoever reaches the port can approve cards. Behind a proxy that authenticates, list the proxy's host names in `KERYX_ALLOWED_HOSTS`.",
  example: "perseus keryx serve --port 4173",
  params: {
    port: { ...PORT, summary: "The port, in place of `PORT` or 4173; 0 takes a free one" },
    host: { type: "string", label: "HOST", summary: "The address to listen on, in place of `HOST` or 127.0.0.1" },
    "i-understand-no-auth": { type: "boolean", summary: "Listen beyond this machine" },
  },
}).loads(async () => (await import("./commands.ts")).serve);

export const demoCommand = command({
  name: "keryx demo",
  summary: "Serve the inbox on a throwaway board of sample cards",
  details: "It reads none of your settings or cards, runs and sends nothing, and removes its board when it stops.",
  example: "perseus keryx demo",
  params: { port: { ...PORT, default: 0, summary: "The port; 0 takes a free one" } },
}).loads(async () => (await import("./commands.ts")).demo);

export const attentionWeb: Feature = {
  title: "Attention",
  commands: [serveCommand, demoCommand],
};
