import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import { withInbox } from "../cards/store.ts";
import { findHermes, hermesChannels } from "../hermes/program.ts";
import { KERYX } from "../settings.ts";
import { type Collected, collect as runCollectors } from "./collect.ts";
import type { collectCommand, digestCommand, pushCommand, targetsCommand } from "./declarations.ts";
import { pushDue, pushLines } from "./push.ts";
import { sendDigest } from "./send-digest.ts";
import { configuredTarget } from "./targets.ts";

const MAX_LINES_SHOWN = 20;
const MAX_TARGETS_SHOWN = 200;

export function collectedLines({ source, status, cards, withdrawn, errors }: Collected): string[] {
  const details = [
    ...errors.map((error) => `  ${oneLine(error, 1000)}`),
    ...cards.map(({ id, disposition, title }) => `  ${id ?? "(not stored)"} ${disposition}: ${title}`),
    ...withdrawn.map((id) => `  ${id} withdrawn`),
  ];
  const counted = `${plural(cards.length, "new card")}${status === "failed" ? "; failed, so its cursor stays" : ""}`;
  return [`${source}: ${status === "busy" ? "already running" : counted}`, ...capLines(details, MAX_LINES_SHOWN, "  ")];
}

export async function collect(args: ArgsOf<typeof collectCommand>, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const collectors = await withInbox(ctx, (inbox) =>
    runCollectors(inbox, { name: args.name, dryRun: args["dry-run"] }),
  );
  if (collectors.some(({ cards }) => cards.some(({ id, disposition }) => id && disposition === "interrupt")))
    await ctx.emit("interrupt-created");
  const ok = collectors.every(({ status }) => status !== "failed");
  const text = (): string => collectors.flatMap(collectedLines).join("\n") || "No collector is turned on.";
  return { data: { ok, collectors }, text, exitCode: ok ? 0 : 1 };
}

export async function push({ after }: ArgsOf<typeof pushCommand>, ctx: Context): Promise<Report> {
  await Bun.sleep(after * 1000);
  const pushes = await withInbox(ctx, pushDue);
  const ok = pushes.failed.length === 0;
  return {
    data: { ok, ...pushes },
    text: () => pushLines(pushes).join("\n") || "No push is due.",
    exitCode: ok ? 0 : 1,
  };
}

export async function digest({ preview, cadence }: ArgsOf<typeof digestCommand>, ctx: Context): Promise<Report> {
  const result = await withInbox(ctx, (inbox) => sendDigest(inbox, cadence, preview));
  if (result.left > 0) ctx.warn(`${plural(result.left, "more item")} will be in the next digest.`);
  return { data: { ok: true, preview, ...result }, text: () => result.text };
}

interface Listed {
  target: string;
  platform: string;
  label: string;
}

async function hermesTargets(platform: string | undefined, ctx: Context): Promise<Listed[]> {
  return (await hermesChannels(ctx, platform)).flatMap(([name, channels]) => [
    { target: name, platform: name, label: `${name} home` },
    ...channels.map(({ id, name: label }) => ({ target: `${name}:${id}`, platform: name, label: String(label ?? id) })),
  ]);
}

export async function deliveryTargets({ platform }: ArgsOf<typeof targetsCommand>, ctx: Context): Promise<Report> {
  if (platform?.startsWith("-")) throw new Failure(`${platform} is not a platform`, { exitCode: 2 });
  const configured = configuredTarget(ctx);
  const isOwn = configured !== undefined && /^command$|:\/\//.test(configured.label);
  const isWanted = isOwn && (platform ?? configured.platform) === configured.platform;
  const own = isWanted ? [{ target: configured.label, platform: configured.platform, label: "configured" }] : [];
  const hasHermes = ctx.config.isSet(KERYX.hermesBin) || findHermes(ctx);
  const targets = [...own, ...(hasHermes && !(platform && isWanted) ? await hermesTargets(platform, ctx) : [])];
  const lines = targets.map((each) => [each.target, each.platform, each.label].map((cell) => oneLine(cell)).join("\t"));
  const none = `No delivery target. Set \`${KERYX.notifyTarget.key}\` to ntfy+URL, slack+URL or a Hermes target.`;
  return { data: targets, text: () => capLines(lines, MAX_TARGETS_SHOWN, "").join("\n") || none };
}
