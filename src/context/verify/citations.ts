// The files that a note rests on.
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { isInside, realPath } from "../../system/files.ts";
import { Checkout } from "./checkout.ts";
import type { Subject } from "./finding.ts";
import { hasExtension } from "./line-references.ts";
import { PathHistory } from "./path-history.ts";
import { pathProblems, removalOf } from "./paths.ts";
import { isGlob, locate, namesPath } from "./readings.ts";
import { findReferences, type Reference } from "./references.ts";
import { joined } from "./tree-paths.ts";

export const MAX_CITATIONS = 64;

/** What became of a cited path that is not there. */
export type Departure = { path: string; now: string } | { path: string; now?: undefined; why: string };

function claims(text: string): Reference[] {
  return findReferences(text)
    .filter((one) => namesPath(one) && !isGlob(one.text) && one.tone !== "past" && one.tone !== "absent")
    .slice(0, MAX_CITATIONS);
}

/** For a note that records no citations: the paths that it seems to name, found without a look at the disk. */
export function mentionedPaths(text: string): string[] {
  const paths = claims(text).filter((one) => one.text.includes("/") && hasExtension(one.text));
  return [...new Set(paths.flatMap((one) => joined("", one.text) || []))];
}

/** From the top of the work tree: the paths that were `typed`, and those that the text names. */
export function citationsFor(text: string, typed: readonly string[], ctx: Context): string[] {
  const checkout = new Checkout(ctx);
  const given = typed.map((name) => {
    const absolute = realPath(ctx.path(name));
    const path = checkout.pathOf(absolute);
    if (path !== "" && isInside(checkout.root, absolute) && checkout.has(path)) return path;
    throw new Failure(`cannot cite ${name}: it is not in this project`, { hint: "Check the path.", exitCode: 2 });
  });
  const here = realPath(ctx.host.cwd);
  const folder = isInside(checkout.root, here) ? checkout.pathOf(here) : checkout.workspace;
  const history = PathHistory.hurried(checkout);
  const subject: Subject = { checkout, history, role: "note", file: undefined, folder, references: claims(text) };
  // An ignored file is missing from other worktrees, where the note would seem wrong.
  const named = subject.references
    .flatMap((one) => locate(one, subject) || [])
    .filter((path) => !checkout.mayLack(path));
  const missing = pathProblems(subject).flatMap(({ reference }) => joined(checkout.workspace, reference) || []);
  history.save();
  return [...new Set([...given, ...named, ...missing])].slice(0, MAX_CITATIONS);
}

/** Gives a function that tells what became of missing paths. One that was only `mentioned` counts if git once had it. */
export function departureFinder(ctx: Context): (paths: readonly string[], isMentioned: boolean) => Departure[] {
  const checkout = new Checkout(ctx);
  const history = PathHistory.hurried(checkout);
  return (paths, isMentioned) => {
    const missing = paths.filter((path) => joined("", path) === path && !checkout.has(path));
    history.search(missing);
    const departures = missing.flatMap((path): Departure | [] => {
      const fate = history.recordedFate(path);
      if (fate?.now !== undefined) return { path, now: fate.now };
      if (isMentioned && (!fate || checkout.mayLack(path))) return [];
      return { path, why: fate ? removalOf(fate) : "is not in this checkout" };
    });
    history.save();
    return departures;
  };
}
