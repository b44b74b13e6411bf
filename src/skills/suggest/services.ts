import { join } from "node:path";
import type { Service, ServiceHealth } from "../../context/probes/services.ts";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { DEFAULT_SOURCE } from "../../core/workspace.ts";
import { warnOnFailure } from "../../system/failure.ts";

const SKIPPED = "services are not checked: ";

/** Checks the `@services` blocks of the workspace's context source, within the gates. Nothing else in it runs. */
export async function workspaceServices(ctx: Context): Promise<ServiceHealth[]> {
  const file = join(ctx.workspace, DEFAULT_SOURCE);
  const source = warnOnFailure(ctx, () => readTextIfPresent(suppliedPath(file, ctx)), SKIPPED) ?? "";
  if (!/@services/i.test(source)) return [];
  const { parse } = await import("../../language/parse.ts");
  const { directiveLookup } = await import("../../language/lookup.ts");
  const { checkServices, parseServices } = await import("../../context/probes/services.ts");
  const services = new Map<string, Service>();
  // A block under `@if` is left out: its condition may need a command to run, and an untaken branch never runs.
  for (const node of warnOnFailure(ctx, () => parse(source, directiveLookup(ctx), file).nodes, SKIPPED) ?? []) {
    if (node.kind !== "call" || node.directive.name !== "services" || node.problem) continue;
    const listed = warnOnFailure(ctx, () => parseServices(node.body, { file, firstLine: node.span.line + 1 }), SKIPPED);
    for (const service of listed ?? []) services.set(JSON.stringify(service), service);
  }
  const checked = await checkServices([...services.values()], ctx);
  for (const { problem } of checked) if (problem) ctx.warn(`a service is not checked: ${problem}`);
  return checked;
}
