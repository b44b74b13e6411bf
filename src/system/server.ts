import { errorCode, Failure, systemFailure } from "./failure.ts";

const DEFAULT_MAX_BODY_BYTES = 1024 * 1024;

export interface ServerOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** A longer request gets 413. 1 MiB by default. */
  maxBodyBytes?: number;
  handle(request: Request): Response | Promise<Response>;
  /** Hears what `handle` threw. The client gets a bare 500. */
  onError(error: unknown): void;
}

export interface RunningServer {
  port: number;
  /** Such as `http://127.0.0.1:7991`, with no final slash. */
  url: string;
  /** Closes open connections too. */
  stop(): Promise<void>;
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

export function startServer({ host, port, maxBodyBytes, handle, onError }: ServerOptions): RunningServer {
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
      fetch(request, running) {
        // The idle limit drops silent connections. A slow answer or an event stream has to outlast it.
        running.timeout(request, 0);
        return handle(request);
      },
      error(error) {
        onError(error);
        return Response.json({ error: "internal error" }, { status: 500 });
      },
    });
    const bound = server.port ?? port;
    return { port: bound, url: `http://${shownHost}:${bound}`, stop: () => server.stop(true) };
  } catch (error) {
    throw listenFailure(`${shownHost}:${port}`, error);
  }
}
