import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../build/compile.ts";
import { LOCKED, unpackPackage } from "./packages.ts";
import { BUN_LICENCE_PAGE, RELINKING, runtimeLicences } from "./runtime-notices.ts";

const NOTICE_FILE = /^(?:licen[cs]e|copying|notice|thirdpartynotices)/i;
/** How a package's own bundler marks code that it copied in from another. */
const COPIED_IN = /^\/\/#region .*\/\.pnpm\/(@?[\w.+-]+)@(\d+\.\d+\.\d+)/gm;
/** Bun is the runtime, and has notices of its own. The others only compile the encoder's kernel. */
const NOT_BUNDLED = /^node_modules\/(?:(?:bun|assemblyscript|binaryen|long)$|@oven\/)/;

const read = (...parts: string[]) => readFileSync(join(...parts), "utf8");
const section = (title: string, text: string) => `${"=".repeat(80)}\n${title}\n${"=".repeat(80)}\n\n${text.trim()}\n`;

function packageSection(folder: string): string {
  const { name, version, license, author } = JSON.parse(read(folder, "package.json"));
  const files = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
  if (!license) throw new Error(`${name} ${version} declares no licence`);
  const texts = files.sort().map((file) => read(folder, file));
  const declared = `By ${author?.name ?? author}. The package declares this licence, and holds no text of it.`;
  return section(`${name} ${version} (${license})`, texts.join("\n\n") || declared);
}

/** The folder of every package that the binary can import. */
export function bundledFolders(): string[] {
  return Object.entries(LOCKED)
    .filter(([folder, { dev }]) => folder !== "" && !dev && !NOT_BUNDLED.test(folder))
    .map(([folder]) => join(ROOT, folder));
}

/** Name and version of each package whose code those packages carry inside their own files. */
export function copiedPackages(folders: string[]): string[][] {
  const marks = folders.flatMap((folder) =>
    [...new Bun.Glob("**/*.mjs").scanSync(folder)].flatMap((file) => [...read(folder, file).matchAll(COPIED_IN)]),
  );
  const found = new Set(marks.map(([, name, version]) => `${name.replace("+", "/")} ${version}`));
  return [...found].sort().map((entry) => entry.split(" "));
}

export async function thirdPartyLicences(): Promise<string> {
  const folders = bundledFolders();
  for (const [name, version] of copiedPackages(folders)) folders.push(await unpackPackage(name, version));
  return [
    "Perseus includes the following work by others.\n",
    section("Libraries under the LGPL, and how to relink", RELINKING),
    section(`Bun ${Bun.version}`, BUN_LICENCE_PAGE),
    runtimeLicences(BUN_LICENCE_PAGE),
    section("The sentence encoder, all-MiniLM-L6-v2", read(ROOT, "src/search/encoder/LICENSE.txt")),
    section("Snowball, from which snowball-stemmers is generated", read(import.meta.dir, "snowball-licence.txt")),
    ...folders.map(packageSection),
  ].join("\n");
}
