import { join } from "node:path";
import { assistantName } from "../../core/assistant-files.ts";
import type { Context } from "../../core/context.ts";
import { ASSISTANTS } from "../../services/assistants/store.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isFolder } from "../../system/files.ts";
import { foldersUnder } from "../../system/walk.ts";
import { unknownChoice } from "../../text/near-miss.ts";
import { assistantsInUse, type Scope } from "../install/store.ts";
import type { Adapter } from "./adapters.ts";
import type { Manifest } from "./manifest.ts";

const MAX_DEPTH = 4;

/** In the adapters' order, so that the result does not depend on how they were typed. */
export function namedTargets(typed: readonly string[], adapters: readonly Adapter[]): Adapter[] {
  const answersTo = ({ name }: Adapter, asked: string): boolean =>
    [name, name.replace("platform/", ""), "all"].includes(asked);
  const words = typed.flatMap((list) => list.split(",")).map((word) => word.trim().toLowerCase());
  // A repository's own adapter called `gemini` comes before the assistant that is also spelled so.
  const names = words.map((word) =>
    adapters.some((adapter) => answersTo(adapter, word)) ? word : assistantName(word),
  );
  const unknown = names.find((name) => !adapters.some((adapter) => answersTo(adapter, name)));
  if (unknown === undefined) return adapters.filter((adapter) => names.some((name) => answersTo(adapter, name)));
  const choices = adapters.map(({ name }) => name);
  throw unknownChoice("target", unknown, choices);
}

/** One assistant may get its skills in another's folder, which is then no sign of that other. */
function isSign(path: string, written: Manifest["files"], { workspace }: Context): boolean {
  if (!isFolder(join(workspace, path)) || !written.keys().some((file) => file.startsWith(`${path}/`)))
    return exists(join(workspace, path));
  return foldersUnder(join(workspace, path), { maxDepth: MAX_DEPTH }).some(({ way, files }) =>
    files.some(({ name }) => !written.has(`${path}/${way}${name}`)),
  );
}

/**
 * The targets synced before, the repository's own adapters, and the assistants in use. After the first sync only the
 * project's files count as signs of use, since committed outputs must not depend on whose machine this is.
 */
export function defaultTargets(
  adapters: readonly Adapter[],
  { targets: synced, dropped, files }: Manifest,
  scope: Scope,
  ctx: Context,
): Adapter[] {
  const inUse =
    scope === "user" || synced.length + dropped.length === 0
      ? assistantsInUse(scope, ctx)
      : ASSISTANTS.filter(
          ({ name, detect }) => !synced.includes(name) && detect.project.some((path) => isSign(path, files, ctx)),
        );
  const names = [...synced, ...inUse.map(({ name }) => name)];
  const targets = adapters.filter(({ name, file }) =>
    dropped.includes(name) ? synced.includes(name) : file !== undefined || names.includes(name),
  );
  if (targets.length + dropped.length > 0) return targets;
  throw new Failure("found no sign of an assistant", {
    hint: `Name yours with --target: ${adapters.map(({ name }) => name).join(", ")}.`,
  });
}
