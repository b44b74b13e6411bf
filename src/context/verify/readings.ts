// The ways to read a path that a text names, since a writer seldom says where it starts.

import type { Subject } from "./finding.ts";
import { hasExtension } from "./line-references.ts";
import type { Reference } from "./references.ts";
import { joined, parentOf, upFrom } from "./tree-paths.ts";

/** One reading of a reference: the folder that it starts at, and the path that this gives. */
export interface Reading {
  base: string;
  path: string;
}

export function namesPath({ kind }: Reference): boolean {
  return kind === "path" || kind === "link" || kind === "import" || kind === "scope";
}

export function isGlob(text: string): boolean {
  return /[*{]/.test(text);
}

export function wanted({ kind, text }: Reference): string {
  return kind === "link" && text.includes("%")
    ? text.replace(/(?:%[0-9a-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString())
    : text;
}

/** Without `./`, `../` and the slashes at its ends: what the path of its file would end in. */
export function tailOf(text: string): string {
  return text.replace(/^(?:\.{0,2}\/)+|\/$/g, "");
}

export function ownFolders({ folder, checkout }: Subject): string[] {
  return [...new Set([...upFrom(folder), checkout.workspace])];
}

/** The folders that are named near a reference, and those of the files that are. */
export function nearbyFolders({ nearby, text }: Reference, subject: Subject): string[] {
  const { checkout } = subject;
  const folders = nearby.flatMap((name) => {
    if (name === text) return [];
    const plain = name.replace(/[^/]*[*{].*/, "").replace(/(?<=\/)[^/]+\.\w+$/, "");
    const path = ownFolders(subject)
      .map((base) => joined(base, plain))
      .find((path) => path && checkout.has(path));
    return path === undefined ? [] : checkout.isFolder(path) ? path : parentOf(path);
  });
  return [...new Set(folders)];
}

export function readings(text: string, bases: readonly string[]): Reading[] {
  return bases.flatMap((base) => {
    const path = joined(base, text);
    return path === undefined ? [] : { base, path };
  });
}

export function directReadings(reference: Reference, subject: Subject): Reading[] {
  const text = wanted(reference);
  return readings(text, text.startsWith("../") ? [subject.folder] : ownFolders(subject));
}

/** The path that a reference names, when that is there and only one can be meant. */
export function locate(reference: Reference, subject: Subject): string | undefined {
  const { checkout } = subject;
  const text = wanted(reference);
  const isThere = ({ path }: Reading): boolean => checkout.has(path);
  const found =
    directReadings(reference, subject).find(isThere) ?? readings(text, nearbyFolders(reference, subject)).find(isThere);
  if (found) return found.path;
  const [only, other] = checkout.index.endingIn(tailOf(text));
  return only !== undefined && other === undefined && checkout.has(only) ? only : undefined;
}

/** Whether the text may be short for a path that is there: without its first folders, or as a module is imported. */
export function isShortForOne(text: string, { checkout }: Subject): boolean {
  const tail = tailOf(text);
  const module = `/${tail.replace(/\.[cm]?jsx?$/, "")}`;
  return checkout.index.withStemOf(tail).some((path) => {
    const whole = `/${path}`;
    const bare = whole.replace(hasExtension(tail) && module !== `/${tail}` ? /\.[cm]?tsx?$/ : /\.\w+$/, "");
    return (whole.endsWith(`/${tail}`) || bare.endsWith(module)) && checkout.has(path);
  });
}
