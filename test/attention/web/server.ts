import { afterEach } from "bun:test";

/**
 * Call once in a test file, before the sandboxes. Gives `start(box, args, env)`, which runs the binary on a free port.
 * Its `get` and `post` carry a token, and its `link` logs a browser in.
 */
export function useInboxServers() {
  const children = [];
  afterEach(async () => {
    for (const child of children.splice(0)) {
      child.kill();
      await child.exited;
    }
  });
  return async (box, args = ["serve"], env = {}) => {
    const child = box.start(["keryx", ...args, "--json"], { env: { PORT: "0", ...env } });
    children.push(child);
    const { value } = await child.stdout.getReader().read();
    if (!value) throw new Error(await child.stderr.text());
    const { url, link } = JSON.parse(Buffer.from(value).toString());
    const authorization =
      args[0] === "demo" ? "" : `Bearer ${(await box.perseus(["keryx", "login", "--token"])).stdout.trim()}`;
    const ask = async (path, init) => {
      const response = await fetch(url + path, { ...init, headers: { authorization, ...init.headers }, proxy: false });
      return { status: response.status, body: await response.json() };
    };
    const post = (path, body = {}, headers = {}) =>
      ask(path, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: typeof body === "string" ? body : JSON.stringify(body),
      });
    return { url, link, child, post, get: (path, headers = {}) => ask(path, { headers }) };
  };
}
