// The notices for Bun and what it links. Its package names those works, but holds none of their licences.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../build/compile.ts";

export const BUN_LICENCE_PAGE = readFileSync(join(ROOT, "node_modules/bun-types/docs/project/license.mdx"), "utf8");

const TEXTS = readFileSync(join(import.meta.dir, "runtime-licences.txt"), "utf8");
/** The first link in a row of the page's tables. */
const LISTED_WORK = /^\|[^|[\n]*\[`?([^`\]']+)/gm;
const SECTION_TITLE = /^={80}\n(.+)\n={80}$/gm;

/** A new Bun may link something new, so a work that its page lists must have a section. */
export function runtimeLicences(page: string): string {
  const covered = Array.from(TEXTS.matchAll(SECTION_TITLE)).flatMap(([, title]) => title.split(", "));
  const missing = Array.from(page.matchAll(LISTED_WORK), ([, name]) => name).filter((name) => !covered.includes(name));
  if (missing.length === 0) return TEXTS;
  throw new Error(`Bun includes ${missing.join(", ")}; add a section for each to runtime-licences.txt`);
}

export const RELINKING = `This program contains JavaScriptCore and other parts of WebKit, under the GNU Library General Public License 2, and
TinyCC, under the GNU Lesser General Public License 2.1. Bun links them statically, and Perseus changes the source of
neither. Both licences are in this file. You may modify these libraries, relink Perseus with your versions, and
reverse-engineer it to debug your changes.

The source of this build:

  Perseus  the source archive of the release that this file came with
  Bun      https://github.com/oven-sh/bun     ${Bun.revision}
  WebKit   https://github.com/oven-sh/WebKit  ${process.versions.webkit}
  TinyCC   https://github.com/oven-sh/tinycc  ${process.versions.tinycc}

To relink, build Bun with your changes, as the next section describes. Then run these in the source of Perseus:

  npm ci
  /path/to/your/bun scripts/build.ts --quick

That writes dist/perseus, which is Perseus joined to the Bun that ran the command.`;
