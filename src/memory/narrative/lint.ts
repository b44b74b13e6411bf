import type { DirectiveLint } from "../../core/definitions.ts";
import { readSubscriptions, unknownAlias } from "./federation.ts";

export const lintMemory: DirectiveLint = ({ alias }, ctx) =>
  typeof alias !== "string" || readSubscriptions(ctx).some((entry) => entry.alias === alias)
    ? []
    : [unknownAlias(alias)];
