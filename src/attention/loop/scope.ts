// One board serves every project. An assistant sees only the cards that name its workspace.
import type { Context } from "../../core/context.ts";
import { sha256 } from "../../text/scalars.ts";
import type { Card } from "../cards/schemas.ts";

export function workspaceRef(ctx: Context): Card["source_refs"][number] {
  return { type: "workspace", path: ctx.workspace };
}

export function workspaceTag(ctx: Context): string {
  return sha256(ctx.workspace).slice(0, 8);
}

export function workspaceOf(card: Card | undefined): string | undefined {
  const path = card?.source_refs.find(({ type }) => type === "workspace")?.path;
  return typeof path === "string" ? path : undefined;
}

/** A card's text was masked when it was stored, so it may spell the workspace in either way. */
export function workspaceSpellings(ctx: Context): string[] {
  return [...new Set([ctx.workspace, ctx.redact(ctx.workspace)])];
}

export function belongsHere(card: Card | undefined, ctx: Context): boolean {
  return workspaceSpellings(ctx).includes(workspaceOf(card) ?? "");
}

/** A card that names no workspace, such as one about an email, may run in any. */
export function mayRunHere(card: Card | undefined, ctx: Context): boolean {
  return workspaceOf(card) === undefined || belongsHere(card, ctx);
}
