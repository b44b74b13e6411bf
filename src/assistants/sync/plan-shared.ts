import { decodeText } from "../../text/decode.ts";
import { type Disk, mayHoldOutput } from "./disk.ts";
import type { Origin, Plan } from "./plan.ts";

// Edits to files that people also write. Several parts of a plan may edit one file in turn.

const NOTHING = new Uint8Array();

/** Whether a person's work may be replaced. If not, it reports the conflict. */
export type MayReplace = (reason: Origin, part: string) => boolean;
export type Edit = (bytes: Uint8Array, path: string, mayReplace: MayReplace) => Uint8Array;

export function planEdit(plan: Plan, named: string, isWanted: boolean, edit: Edit): void {
  const path = plan.disk.resolve(named);
  if (!mayHoldOutput(path)) {
    if (isWanted) plan.conflicts.push({ path: named, reason: "link" });
    return;
  }
  const earlier = plan.changes.find((change) => change.path === path);
  const before = plan.disk.read(path);
  const bytes = (earlier ? earlier.after : before?.bytes) ?? NOTHING;
  let displaces = earlier?.displaces;
  const edited = edit(bytes, path, (reason, part) => {
    if (plan.force) displaces = "hand-edited";
    else plan.conflicts.push({ path, reason, part });
    return plan.force;
  });
  if (Buffer.compare(edited, bytes) === 0) return;
  const after = /^\s*(?:\{\s*\}\s*)?$/.test(decodeText(edited)) ? undefined : edited;
  if (earlier) Object.assign(earlier, { after, displaces });
  else
    plan.changes.push({
      path,
      before,
      after,
      displaces,
      isShared: true,
      mustLast: before !== undefined,
      mode: before ? undefined : plan.disk.newSettingsMode,
    });
}

/** The first that exists, else the one to create. */
export function fileAmong(files: readonly string[], disk: Disk): string | undefined {
  return files.find((file) => mayHoldOutput(disk.resolve(file)) && disk.read(file)) ?? files[0];
}
