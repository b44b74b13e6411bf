import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { plural } from "../../text/markdown.ts";
import { exportConversations } from "./export.ts";
import type { exportCommand } from "./feature.ts";
import { lockVault, openVault, vaultRoot } from "./vault.ts";

type ExportArgs = ArgsOf<typeof exportCommand>;

/** Where the assistants keep transcripts. A scheduler's own environment has none of these. */
const STORE_VARIABLES = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "HERMES_HOME",
  "HERMES_SESSIONS_DIR",
  "OPENCODE_DB",
  "PERSEUS_SESSIONS_DIR",
  "XDG_DATA_HOME",
];

async function schedule(args: ExportArgs, ctx: Context): Promise<Report> {
  if (args.schedule && args.unschedule) throw new Failure("give --schedule or --unschedule, not both", { exitCode: 2 });
  const { nativeScheduler, perseusJob, SCHEDULERS } = await import("../../services/scheduler/store.ts");
  const scheduler = SCHEDULERS[args.scheduler ?? nativeScheduler()];
  const root = args.schedule ? openVault(args.vault, ctx).root : vaultRoot(args.vault, ctx);
  const key = { tag: "perseus-archive-export", subject: root };
  const carry = STORE_VARIABLES.filter((name) => ctx.host.env[name]);
  const request = { ...key, args: ["archive", "export", "--vault", root], everySeconds: 3600, carry };
  // It runs in the vault, as the project that the person happens to be in may be deleted.
  const outcome = await (args.schedule
    ? scheduler.install(perseusJob(request, ctx.inWorkspace(root)), ctx)
    : scheduler.remove(key, ctx));
  const [changed, same] = args.schedule
    ? ["Scheduled in", "Already scheduled in"]
    : ["Removed from", "Not scheduled in"];
  const next = outcome.next ? `\nNow run: ${outcome.next}` : "";
  return { data: outcome, text: () => `${outcome.changed ? changed : same} ${outcome.place}.${next}` };
}

export function exportAll(args: ExportArgs, ctx: Context): Report | Promise<Report> {
  if (args.schedule || args.unschedule) return schedule(args, ctx);
  const vault = openVault(args.vault, ctx);
  const tally = lockVault(vault, ctx, () => exportConversations(vault, args.force, ctx));
  const { created, updated, unchanged, failed } = tally;
  const total = created + updated + unchanged + failed;
  return {
    data: { vault: vault.root, ...tally },
    exitCode: failed > 0 ? 1 : 0,
    text: () =>
      total === 0
        ? "No conversation of Hermes, Claude Code, Codex, Gemini CLI or OpenCode was found."
        : `${plural(total, "conversation")} in ${vault.daily}: ${created} new, ${updated} updated, ${unchanged} unchanged${failed > 0 ? `, ${failed} failed` : ""}.`,
  };
}
