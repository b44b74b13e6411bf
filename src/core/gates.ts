import { join } from "node:path";
import { Failure } from "../system/failure.ts";
import { isInside, realPath } from "../system/files.ts";
import type { Context } from "./context.ts";
import { CORE } from "./core-settings.ts";
import type { Setting } from "./settings.ts";
import { expandPath, isProjectFile, leavesByLink, linkRefusal } from "./workspace.ts";

/** How to turn a gate on, given what already asks for it. */
export function gateRemedy(gate: Setting<unknown>, ctx: Context): string {
  const asked = ctx.config.awaitsTrust(gate) || (gate.powerUser && ctx.config.awaitsTrust(CORE.profile));
  if (asked) return "This workspace's config turns it on: run `perseus trust allow` to accept that.";
  return `Set \`${gate.key}: true\` in ${ctx.host.env.PERSEUS_HOME ? "$PERSEUS_HOME" : "~/.perseus"}/config.yaml.`;
}

/** The refusal when a config gate is shut. */
export function gateRefusal(gate: Setting<boolean>, ctx: Context): Failure | undefined {
  return ctx.setting(gate) ? undefined : new Failure(`disabled by \`${gate.key}\``, { hint: gateRemedy(gate, ctx) });
}

/** The second gate on shell commands. Exactly `1` opens it, so that `0` and `false` mean what they say. */
export function environmentRefusal(ctx: Context): Failure | undefined {
  if (ctx.host.env.PERSEUS_ALLOW_DANGEROUS === "1") return undefined;
  return new Failure("shell commands are disabled", {
    hint: "Set PERSEUS_ALLOW_DANGEROUS=1 in the environment to run them.",
  });
}

export function shellRefusal(gate: Setting<boolean>, ctx: Context): Failure | undefined {
  return gateRefusal(gate, ctx) ?? environmentRefusal(ctx);
}

/** The real path of something that a document names. Links are resolved first, so none leads out of the workspace. */
export function confinedPath(typed: string, base: string, ctx: Context): string {
  const path = realPath(expandPath(typed, base, ctx.home));
  if (isInside(ctx.workspace, path) || ctx.setting(CORE.allowOutside)) return path;
  throw new Failure(`${typed} is outside the workspace, which is not allowed`, {
    hint: gateRemedy(CORE.allowOutside, ctx),
  });
}

/** False for a path that a link in the workspace leads out of it, while the gate is shut. */
export function isWithinBoundary(path: string, ctx: Context): boolean {
  return !leavesByLink(path, ctx.workspace, ctx.home) || ctx.setting(CORE.allowOutside);
}

/** The real path of a workspace's file that is to be copied into others. No gate opens the boundary for a copy. */
export function pathInside(file: string, { workspace }: Context): string {
  const path = realPath(join(workspace, file));
  if (isProjectFile(path, workspace)) return path;
  throw new Failure("it is a link that leaves the project's files", {
    place: { file },
    hint: "Replace it with a copy.",
  });
}

/** A source must be within the boundary of both the workspace that the command runs in and the one that holds it. */
export function sourcePath(path: string, ctx: Context, holder: Context = ctx.forSource(path)): string {
  for (const one of new Set([ctx, holder])) suppliedPath(path, one);
  return path;
}

/**
 * Gives back the absolute path of a file or folder that the workspace may have supplied, or refuses it. Every such
 * path passes here before it is read, since a clone can hold a link to any file of the person's.
 */
export function suppliedPath(path: string, ctx: Context): string {
  if (isWithinBoundary(path, ctx)) return path;
  throw linkRefusal(path, ctx.workspace, gateRemedy(CORE.allowOutside, ctx));
}

/** A path in one of our stores. A store that lies inside a repository may hold links, which must not lead out of it. */
export function storedPath(path: string, ctx: Context): string {
  return isInside(ctx.stateDir, path) ? path : suppliedPath(path, ctx);
}
