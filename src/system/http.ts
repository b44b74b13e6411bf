import { describeError, errorCode, Failure } from "./failure.ts";

const DEFAULT_MAX_BYTES = 1024 * 1024;

export interface HttpRequest {
  method?: string;
  headers?: Readonly<Record<string, string>>;
  body?: string;
  /** For the whole exchange, to the last byte of the answer. */
  timeoutSeconds: number;
  /** A longer answer is refused. Counted after decompression; 1 MiB by default. */
  maxBytes?: number;
  /** Hang up once the status and headers have come. */
  skipBody?: boolean;
  /** False accepts any certificate. */
  verifyTls?: boolean;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  body: Uint8Array;
}

/** One spelling for a host that may have brackets or a port, or be 127.1, 0x7f000001 or the like. Empty when it is no host. */
export function hostName(host: string): string {
  if (!/^[\w.:[\]-]+$/.test(host)) return "";
  return (URL.parse(`http://${host}`) ?? URL.parse(`http://[${host}]`))?.hostname ?? "";
}

/** Whether a host can only be this machine. */
export function isLoopbackHost(host: string): boolean {
  const name = hostName(host);
  return /^(?:(?:[\w-]+\.)*localhost\.?|127(?:\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]{1,4}\])$/.test(name);
}

/** Refuses other schemes, since `fetch` would also read `file:` and `s3:`. */
export function parseHttpUrl(text: string | URL): URL {
  const url = URL.parse(String(text));
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new Failure("the address is not an HTTP URL", { hint: "Write it as http://HOST/PATH or https://HOST/PATH." });
}

async function readBody(response: Response, url: URL, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of response.body ?? []) {
    total += chunk.length;
    if (total > maxBytes) {
      throw new Failure(`the answer from ${url.origin} is over the limit of ${maxBytes} bytes`, {
        hint: "Ask for less, or raise the limit.",
        code: "EMSGSIZE",
      });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function causeOf(error: unknown): [cause: string, hint: string] {
  const code = errorCode(error) ?? "";
  if (/CERT|TLS|SSL|SIGNATURE/.test(code))
    return ["its TLS certificate or handshake was not accepted", "Check the server's certificate."];
  if (/ENOTFOUND|EAI_|DNS/.test(code)) return ["the host name is not known", "Check the address."];
  if (/refused|FailedToOpenSocket/i.test(code))
    return ["the connection was refused", "Check the address, and that the server is running."];
  if (/RESET|Closed/.test(code)) return ["the connection was closed early", "Check the server's log."];
  return [code || describeError(error), "Check the address and the request's headers."];
}

/**
 * One exchange. Any status is an answer, and a redirect is handed back, so that the caller can gate the next host.
 * Failures name only the origin: the rest of a URL may be a credential. A timeout has the code `ETIMEDOUT`.
 */
export async function sendRequest(address: string | URL, request: HttpRequest): Promise<HttpResponse> {
  const url = parseHttpUrl(address);
  const hangUp = new AbortController();
  const timer = setTimeout(() => hangUp.abort(), request.timeoutSeconds * 1000);
  try {
    const response = await fetch(url, {
      method: request.method ?? (request.body === undefined ? "GET" : "POST"),
      headers: request.headers,
      body: request.body,
      redirect: "manual",
      signal: hangUp.signal,
      // The runtime's own idle limit would end a wait for a slow model early.
      timeout: false,
      tls: { rejectUnauthorized: request.verifyTls ?? true },
      ...(isLoopbackHost(url.hostname) ? { proxy: false } : {}),
    });
    const body = request.skipBody
      ? new Uint8Array()
      : await readBody(response, url, request.maxBytes ?? DEFAULT_MAX_BYTES);
    return { status: response.status, headers: response.headers, body };
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (hangUp.signal.aborted) {
      throw new Failure(`the request to ${url.origin} timed out after ${request.timeoutSeconds} s`, {
        hint: "Check the server, or raise the timeout.",
        code: "ETIMEDOUT",
      });
    }
    const [cause, hint] = causeOf(error);
    throw new Failure(`the request to ${url.origin} failed: ${cause}`, { hint, code: errorCode(error) });
  } finally {
    clearTimeout(timer);
    hangUp.abort();
  }
}
