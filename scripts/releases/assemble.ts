import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../build/compile.ts";

const INSTALLERS = ["install.sh", "install.ps1"];
const EMPTY_SETTING = /^(\s*\$?repository ?= ?)''$/m;

/** Adds the installers, which learn the repository here, and the checksums of all that the folder holds. */
export function assemble(folder: string, repository: string): void {
  if (!/^(?:[\w-]+\/[\w.-]+)?$/.test(repository)) {
    throw new Error(`PERSEUS_REPOSITORY is "${repository}"; write it as OWNER/NAME`);
  }
  for (const name of INSTALLERS) {
    const text = readFileSync(join(ROOT, "scripts", name), "utf8");
    writeFileSync(join(folder, name), text.replace(EMPTY_SETTING, `$1'${repository}'`));
  }
  const names = readdirSync(folder).filter((name) => name !== "SHA256SUMS");
  const lines = names.sort().map((name) => `${Bun.SHA256.hash(readFileSync(join(folder, name)), "hex")}  ${name}\n`);
  writeFileSync(join(folder, "SHA256SUMS"), lines.join(""));
}
