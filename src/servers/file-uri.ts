import { fileURLToPath } from "node:url";

/** Undefined for an address that names no file on this machine. */
export function pathOfUri(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}
