import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { ASSISTANTS } from "../../services/assistants/store.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { assistantsInUse } from "../install/store.ts";
import type { Adapter } from "./adapters.ts";
import type { Manifest } from "./manifest.ts";

/** In the adapters' order, so that the result does not depend on how they were typed. */
export function namedTargets(typed: readonly string[], adapters: readonly Adapter[]): Adapter[] {
  const names = typed.flatMap((list) => list.split(",")).map((name) => name.trim().toLowerCase());
  const answersTo = ({ name }: Adapter, asked: string): boolean =>
    [name, name.replace("platform/", ""), "all"].includes(asked);
  const unknown = names.find((name) => !adapters.some((adapter) => answersTo(adapter, name)));
  if (unknown === undefined) return adapters.filter((adapter) => names.some((name) => answersTo(adapter, name)));
  const known = adapters.map(({ name }) => name);
  const near = nearMiss(unknown, known) ?? known.find((name) => name.startsWith(`${unknown}-`));
  const hint = near ? `Did you mean ${near}?` : `Use one of ${known.join(", ")}.`;
  throw new Failure(`unknown target ${JSON.stringify(unknown)}`, { hint, exitCode: 2 });
}

/**
 * Those synced before, the repository's own, and the assistants in use. Once there has been a sync, only the
 * project's files show use: the outputs are committed, so they must not depend on whose machine this is.
 */
export function defaultTargets(
  adapters: readonly Adapter[],
  { targets: synced, dropped }: Manifest,
  ctx: Context,
): Adapter[] {
  const inUse =
    synced.length + dropped.length === 0
      ? assistantsInUse("project", ctx)
      : ASSISTANTS.filter(({ detect }) => detect.project.some((path) => exists(join(ctx.workspace, path))));
  const names = [...synced, ...inUse.map(({ name }) => name)];
  const targets = adapters.filter(({ name, file }) =>
    dropped.includes(name) ? synced.includes(name) : file !== undefined || names.includes(name),
  );
  if (targets.length + dropped.length > 0) return targets;
  throw new Failure("found no sign of an assistant", {
    hint: `Name yours with --target: ${adapters.map(({ name }) => name).join(", ")}.`,
  });
}
