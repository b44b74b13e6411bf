import { describeError, errorCode, Failure, systemFailure } from "./failure.ts";

const DEFAULT_MAX_BODY_BYTES = 1024 * 1024;

const SAFE_HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

export interface ServerOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** A longer request gets 413. 1 MiB by default. */
  maxBodyBytes?: number;
  handle(request: Request): Response | Promise<Response>;
  /** For every answer that does not set them itself, over `SAFE_HEADERS`. */
  headers?: Readonly<Record<string, string>>;
  /** Hears what `handle` threw. The client gets a bare 500. */
  warn(message: string): void;
}

export interface RunningServer {
  port: number;
  /** Such as `http://127.0.0.1:7991`, with no final slash. */
  url: string;
  /** Closes open connections too. */
  stop(): Promise<void>;
}

export function errorResponse(status: number, error: string, headers: Record<string, string> = {}): Response {
  return Response.json({ error }, { status, headers });
}

/** Words a failure to listen, for any kind of server. */
export function listenFailure(address: string, error: unknown): Failure {
  const code = errorCode(error);
  const failure = (cause: string, hint: string): Failure =>
    new Failure(`cannot listen on ${address}: ${cause}`, { hint, code });
  if (code === "EADDRINUSE") return failure("the port is in use", "Stop what holds it, or choose another port.");
  if (code === "EACCES") return failure("permission denied", "Choose a port above 1023.");
  if (/EADDRNOTAVAIL|ENOTFOUND|EAI_/.test(code ?? ""))
    return failure("that is not an address of this machine", "Check the host.");
  return systemFailure("listen on", address, error);
}

export function startServer({ host, port, maxBodyBytes, handle, headers, warn }: ServerOptions): RunningServer {
  const usual = Object.entries({ ...SAFE_HEADERS, ...headers });
  const hostname = host.replace(/^\[(.*)\]$/, "$1");
  const shownHost = hostname.includes(":") ? `[${hostname}]` : hostname;
  try {
    const server = Bun.serve({
      hostname,
      port,
      development: false,
      // Left to itself the runtime may share a port, and a second server would take half of the requests.
      reusePort: false,
      maxRequestBodySize: maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES,
      async fetch(request, running) {
        // The idle limit drops silent connections. A slow answer or an event stream has to outlast it.
        running.timeout(request, 0);
        const response = await handle(request);
        for (const [name, value] of usual) if (!response.headers.has(name)) response.headers.set(name, value);
        return response;
      },
      error(error) {
        warn(`a request failed: ${describeError(error)}`);
        return errorResponse(500, "internal error");
      },
    });
    const bound = server.port ?? port;
    return { port: bound, url: `http://${shownHost}:${bound}`, stop: () => server.stop(true) };
  } catch (error) {
    throw listenFailure(`${shownHost}:${port}`, error);
  }
}
