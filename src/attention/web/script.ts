import { join } from "node:path";
import { bundleForBrowser } from "../../system/assets.ts";

/** The build defines it. Macros would do, but ahead-of-time compilation does not run them. */
declare const BUILT_INBOX_SCRIPT: string | undefined;

/** The inbox's browser code as one script. It lies in `browser/`, with a `tsconfig.json` of its own. */
export function inboxScript(): string {
  return typeof BUILT_INBOX_SCRIPT === "string"
    ? BUILT_INBOX_SCRIPT
    : bundleForBrowser(join(import.meta.dir, "browser"));
}
