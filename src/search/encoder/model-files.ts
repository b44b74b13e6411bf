// The build puts the paths of the embedded files in this module's place. Run from source, they are derived on first use.
import { join } from "node:path";
import { outputOfScript } from "../../system/assets.ts";

export interface ModelFiles {
  weights: string;
  /** A file of its own, since only then does the build compile it to machine code. Interpreted, it is 100 times slower. */
  kernel: string;
}

let derived: ModelFiles | undefined;

export function modelFiles(): ModelFiles {
  derived ??= JSON.parse(outputOfScript(join(import.meta.dir, "../../../scripts/build/encoder.ts"))) as ModelFiles;
  return derived;
}
