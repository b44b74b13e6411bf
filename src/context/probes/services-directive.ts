import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call, DirectiveLint, Resolved } from "../../core/definitions.ts";
import { noteLine, table, warningLine } from "../../text/markdown.ts";
import type { servicesDirective } from "./feature.ts";
import { checkServices, parseServices, type ServiceHealth, serviceRefusal } from "./services.ts";

const SIGNS = { up: "✅", degraded: "⚠", down: "❌", blocked: "🔒", invalid: "⚠" };

/** Coarse, so that two renders of a steady service give the same bytes. */
function latencyBand(milliseconds: number | undefined): string {
  if (milliseconds === undefined) return "—";
  return milliseconds < 1000 ? "under 1 s" : milliseconds < 5000 ? "1 to 5 s" : "over 5 s";
}

/** One line for each distinct cause, naming the services that it concerns. */
function problemLines(checked: readonly ServiceHealth[]): string[] {
  const byProblem = Map.groupBy(checked, ({ problem }) => problem);
  return [...byProblem].flatMap(([problem, group]) =>
    problem ? [warningLine(`\`@services\` did not check ${group.map(({ name }) => name).join(", ")}: ${problem}`)] : [],
  );
}

export async function services(
  _args: ArgsOf<typeof servicesDirective>,
  ctx: Context,
  { body, place }: Call,
): Promise<Resolved> {
  const listed = parseServices(body, { file: place.file, firstLine: (place.line ?? 0) + 1 });
  if (listed.length === 0) return noteLine("No services are listed.");
  const checked = await checkServices(listed, ctx);
  const rows = checked.map((one) => [one.name, `${SIGNS[one.state]} ${one.detail}`, latencyBand(one.milliseconds)]);
  const text = table(["Service", "Status", "Latency"], rows);
  const problems = problemLines(checked);
  if (problems.length > 0) return { text: [text, ...problems].join("\n\n"), status: "warning" };
  return checked.every(({ state }) => state === "up") ? text : { text, status: "fallback" };
}

export const lintServices: DirectiveLint = (_args, ctx, { body }) =>
  parseServices(body, { file: "@services" }).flatMap((service) => serviceRefusal(service, ctx) ?? []);
