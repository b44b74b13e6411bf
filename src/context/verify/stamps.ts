// What a result rests on, so that a later call can tell from one `stat` each whether it still holds.
import { join } from "node:path";
import { changeStamp, fileFacts } from "../../system/files.ts";

const THERE = "+";

/** Empty for a missing path. */
export function stampOf(path: string): string {
  return changeStamp(fileFacts(path));
}

export function stampsHold(root: string, stamps: readonly (readonly [string, string])[]): boolean {
  return stamps.every(([path, stamp]) => {
    const now = stampOf(join(root, path));
    return stamp === THERE ? now !== "" : now === stamp;
  });
}

export class Stamps {
  readonly taken = new Map<string, string>();

  constructor(private readonly root: string) {}

  isThere(path: string): boolean {
    if (!this.taken.has(path)) this.taken.set(path, stampOf(join(this.root, path)) && THERE);
    return this.taken.get(path) !== "";
  }

  /** Call before the file is read. */
  watchText(path: string): void {
    if ((this.taken.get(path) ?? THERE) === THERE) this.taken.set(path, stampOf(join(this.root, path)));
  }
}
