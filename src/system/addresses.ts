import { Failure } from "./failure.ts";

/** Every IP address that a URL's host name stands for. */
export async function addressesOf(hostname: string, timeoutSeconds: number): Promise<string[]> {
  if (/^\[.*\]$|^[\d.]+$/.test(hostname)) return [hostname.replace(/[[\]]/g, "")];
  const expiry = Promise.withResolvers<never>();
  const timer = setTimeout(expiry.reject, timeoutSeconds * 1000);
  try {
    return (await Promise.race([Bun.dns.lookup(hostname), expiry.promise])).map(({ address }) => address);
  } catch {
    throw new Failure(`the host name ${hostname} could not be looked up`, { hint: "Check the address." });
  } finally {
    clearTimeout(timer);
  }
}
