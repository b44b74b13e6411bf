import type { Context } from "../../core/context.ts";
import type { DirectiveRecord } from "../../language/render.ts";
import { formatPlace } from "../../system/failure.ts";

/** Each warning once: not again for the include around it. */
export function ownWarnings(directives: readonly DirectiveRecord[]): DirectiveRecord[] {
  return directives.filter(({ status, holdsWarning }) => status === "warning" && !holdsWarning);
}

export function reportWarnings(directives: readonly DirectiveRecord[], ctx: Context): void {
  for (const record of ownWarnings(directives)) {
    ctx.warn(`${formatPlace(record)}: ${record.directive}: ${record.message ?? "see the ⚠ in its output"}`);
  }
}
