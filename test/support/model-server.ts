import { afterEach } from "bun:test";

/** Call once in a test file. Gives a maker of mock model servers on loopback, stopped after each test. */
export function useModelServers() {
  const servers = [];
  afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop(true))));
  return (reply) => {
    const requests = [];
    const fetch = async (request) => {
      requests.push(await request.text());
      const content = typeof reply === "function" ? await reply() : reply;
      return Response.json({ message: { content: typeof content === "string" ? content : JSON.stringify(content) } });
    };
    const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
    servers.push(server);
    return { server, requests, config: `llm:\n  url: ${server.url}\n  daedalus_url: ${server.url}\n` };
  };
}
