import type { Context } from "../../../core/context.ts";
import { Failure } from "../../../system/failure.ts";
import type { Board } from "../board.ts";

export function openHermesBoard(_ctx: Context): Board {
  throw new Failure("this build has no Hermes board", { hint: "Set `keryx.backend: embedded`." });
}
