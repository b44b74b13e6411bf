import { Failure } from "../../system/failure.ts";
import { parseHttpUrl } from "../../system/http.ts";

const ENDPOINT = "/api/context";

/** Where to ask, for a server's address as people write it. A path before ours is kept, for a reverse proxy. */
export function endpointOf(typed: string): URL {
  const url = parseHttpUrl(typed);
  if (url.username || url.password) {
    throw new Failure("the address holds a user name or password", {
      hint: "Remove it, and name a variable that holds the token in `foreign.token_env`.",
    });
  }
  const path = url.pathname.replace(/\/$/, "");
  const [, prefix = path.replace(/(?:\/api)?\/context$/, ""), name] = /^(.*?)\/workspace\/([^/]+)/.exec(path) ?? [];
  const workspace = name === undefined ? url.searchParams.get("workspace") : decoded(name);
  const endpoint = new URL(url.origin + prefix + ENDPOINT);
  if (workspace) endpoint.searchParams.set("workspace", workspace);
  return endpoint;
}

function decoded(segment: string): string {
  return new URLSearchParams(`name=${segment.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? "";
}

/** The decoded parts of a path. `/api/context?workspace=a` counts as `/workspace/a`, which is how people write it. */
function segmentsOf(url: URL): string[] {
  const segments = url.pathname.split("/").filter(Boolean).map(decoded);
  const [name, second] = url.searchParams.getAll("workspace");
  const isOneWorkspace = url.pathname.endsWith(ENDPOINT) && name !== undefined && second === undefined;
  return isOneWorkspace ? [...segments.slice(0, -2), "workspace", name] : segments;
}

/** The same origin, and a path at or under the entry's. An entry with no scheme admits both. */
export function matchesEntry(url: URL, entry: string): boolean {
  const allowed = URL.parse(entry.includes("://") ? entry : `${url.protocol}//${entry}`);
  if (!allowed || allowed.origin !== url.origin || !/^https?:$/.test(url.protocol)) return false;
  if (url.username || url.password || allowed.username) return false;
  const [wanted, granted] = [segmentsOf(url), segmentsOf(allowed)];
  // Some servers decode these before they resolve `..`, which would lead out of the entry's path.
  if (granted.length > 0 && wanted.some((segment) => /[/\\%]|^\.\./.test(segment))) return false;
  return granted.every((segment, index) => segment === wanted[index]);
}

const RESERVED_V4: readonly [first: string, bits: number][] = [
  ["0.0.0.0", 8],
  ["10.0.0.0", 8],
  ["100.64.0.0", 10],
  ["127.0.0.0", 8],
  ["169.254.0.0", 16],
  ["172.16.0.0", 12],
  ["192.0.0.0", 24],
  ["192.168.0.0", 16],
  ["198.18.0.0", 15],
  ["224.0.0.0", 3],
];

function numberOf(dotted: string): number {
  return dotted.split(".").reduce((sum, part) => sum * 256 + Number(part), 0);
}

function isReservedV4(address: number): boolean {
  return RESERVED_V4.some(([first, bits]) => (address ^ numberOf(first)) >>> (32 - bits) === 0);
}

/** Whether an IP address is anything but an ordinary one on the internet. */
export function isPrivateAddress(address: string): boolean {
  if (!address.includes(":")) return isReservedV4(numberOf(address));
  const short = URL.parse(`http://[${address}]`)?.hostname.slice(1, -1) ?? "";
  // Mapped, NAT64 and 6to4 addresses carry an IPv4 address, which decides.
  const [, high, low] = /^(?:::ffff|64:ff9b:):(\w+):(\w+)$/.exec(short) ?? /^2002:(\w+):(\w*)/.exec(short) ?? [];
  if (high) return isReservedV4(Number.parseInt(high, 16) * 65_536 + Number.parseInt(low || "0", 16));
  return !/^[23]\w{3}:/.test(short) || short.startsWith("2002:");
}
