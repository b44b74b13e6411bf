import { useEffect, useState } from "preact/hooks";

/** Gives the reply, or throws what the server said was wrong. With a `body` it is a POST. */
export async function call<T>(path: string, body?: object): Promise<T> {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && post).catch(() => {
    throw new Error("the server does not answer. Is it still running?");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  throw new Error(reply?.error?.message ?? `the server answered ${response.status}`, { cause: response.status });
}

export interface Loaded<T> {
  data?: T;
  /** What `data` answers, which lags behind a change of path. */
  path?: string;
  error?: string;
  isLoggedOut?: boolean;
}

/** Loads `path`, and again whenever `version` changes. The last good answer stays meanwhile. */
export function useLoaded<T>(path: string, version: unknown): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const [requests] = useState({ isBusy: false, next: undefined as (() => void) | undefined });
  useEffect(() => {
    // One at a time, so that answers keep their order and a busy board cannot pile requests up.
    const load = async (): Promise<void> => {
      requests.isBusy = true;
      requests.next = undefined;
      try {
        setLoaded({ data: await call<T>(path), path });
      } catch (error) {
        const { message, cause } = error as Error;
        setLoaded((last) => (cause === 401 ? { isLoggedOut: true } : { ...last, error: message }));
      }
      requests.isBusy = false;
      (requests.next as (() => void) | undefined)?.();
    };
    if (requests.isBusy) requests.next = load;
    else load();
  }, [path, version]);
  return loaded;
}
