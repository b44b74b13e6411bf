import type { Context } from "../../core/context.ts";
export function offerCommands(_ctx: Context): void {}
