import { basename, join } from "node:path";
import { REMOTE } from "../../context/remote/settings.ts";
import type { Context } from "../../core/context.ts";
import type { Access } from "../../core/request-guards.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { type Rendering, renderFile } from "../../language/render.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { withoutPriorityMarks } from "../../text/budget.ts";
import { redactionMark } from "../../text/redaction.ts";

/** A shorter secret would also match ordinary words. */
const MIN_MASKED_LENGTH = 8;

/** The code of a failure that a token would mend. */
export const NEEDS_TOKEN = "NEEDS_TOKEN";

export interface ViewAccess extends Access {
  /** Only behind a token of the person's own, since anyone who can read a repository knows one that came with it. */
  showsOtherProjects: boolean;
}

/** What one request sees. */
export interface View {
  /** Fresh and read-only. */
  ctx: Context;
  query: URLSearchParams;
  showsOtherProjects: boolean;
  /** The redaction rules, and the server's own credentials whatever they look like. */
  mask(text: string): string;
  render(audience: "reader" | "peer"): Promise<Rendering>;
}

export function absent(message: string, hint: string): Failure {
  return new Failure(message, { hint, code: "ENOENT" });
}

export function looking(ctx: Context): Context {
  return ctx.derive({ workspace: ctx.workspace, isLook: true });
}

export async function renderContext(ctx: Context): Promise<Rendering> {
  const source = join(ctx.workspace, DEFAULT_SOURCE);
  if (!exists(source)) throw absent(`there is no ${DEFAULT_SOURCE}`, "Run `perseus init`.");
  const rendering = await renderFile(source, ctx);
  return { ...rendering, text: withoutPriorityMarks(rendering.text) };
}

export function maskerFor(token: string | null | undefined, ctx: Context): View["mask"] {
  const secrets = [token ?? "", ctx.setting(REMOTE.secret) ?? ""].filter(({ length }) => length >= MIN_MASKED_LENGTH);
  return (text) => ctx.redact(secrets.reduce((rest, secret) => rest.replaceAll(secret, redactionMark("secret")), text));
}

export function workspaceName({ ctx, mask }: View): string {
  return mask(basename(ctx.workspace));
}
