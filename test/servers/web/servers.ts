import { afterEach } from "bun:test";

/** Call once in a test file. What these start is stopped after each test. */
export function useServers() {
  const stops = [];
  afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));
  return {
    /** The built binary's `serve`, on a free port. */
    async serve(box, flags = [], options = {}) {
      const child = box.start(["serve", "--port", "0", "--json", ...flags], options);
      stops.push(() => {
        child.kill();
        return child.exited;
      });
      const { value } = await child.stdout.getReader().read();
      if (!value) throw new Error(`serve did not start: ${await child.stderr.text()}`);
      const { url, port } = JSON.parse(Buffer.from(value).toString());
      const get = (path, init = {}) => fetch(url + path, { proxy: false, ...init });
      return { child, url, port, get, text: async (path, init) => (await get(path, init)).text() };
    },
    /** A loopback server that notes each request. */
    mock(answer) {
      const seen = [];
      const server = Bun.serve({
        hostname: "127.0.0.1",
        port: 0,
        fetch(request) {
          const { pathname, search } = new URL(request.url);
          seen.push({ path: pathname + search, authorization: request.headers.get("authorization") });
          return answer(pathname);
        },
      });
      stops.push(() => void server.stop(true));
      return { url: `http://127.0.0.1:${server.port}`, port: server.port, seen };
    },
  };
}
