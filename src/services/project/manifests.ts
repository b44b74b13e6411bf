import { sep } from "node:path";
import { fileFacts, listNames } from "../../system/files.ts";

/** Every file whose text says something about a project. No other is opened, or a change to it would go unseen. */
export const MANIFEST =
  /^(?:\.?justfile|(?:gnu)?makefile|pipfile|taskfile(?:\.dist)?\.ya?ml|package\.json|pnpm-workspace\.yaml|go\.(?:mod|work)|(?:cargo|pyproject|rust-toolchain)\.toml|requirements(?:-dev)?\.txt|\.nvmrc|\.(?:node|python)-version)$/i;

/** Changes whenever what `readProject` finds in the workspace may have, and opens no file. */
export function projectSignature(workspace: string): string {
  const stamped = (name: string): string => {
    const facts = MANIFEST.test(name) ? fileFacts(workspace + sep + name) : undefined;
    return facts ? `${name} ${facts.mtimeMs} ${facts.ctimeMs} ${facts.size}` : name;
  };
  return listNames(workspace).map(stamped).join("/");
}
