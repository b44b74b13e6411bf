import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { startProgress } from "../../core/terminal.ts";
import { TRANSCRIPTS } from "../../services/transcripts/settings.ts";
import { type Conversation, conversations, readEvents } from "../../services/transcripts/store.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder, isInside } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import type { mineCommand } from "./feature.ts";
import { howTos } from "./how-tos.ts";
import { type Observed, observe } from "./observe.ts";
import { repeats } from "./repeats.ts";
import { MINING } from "./settings.ts";
import { type Staging, stageProcedures } from "./write.ts";

type MineArgs = ArgsOf<typeof mineCommand>;

function chosenConversations(args: MineArgs, ctx: Context): Iterable<Conversation> {
  if (args["sessions-dir"] === undefined) return conversations(ctx, { everywhere: args.all });
  const folder = ctx.path(args["sessions-dir"]);
  if (!isFolder(folder)) throw new Failure(`${folder} is not a folder`, { hint: "Check --sessions-dir." });
  ctx.config.override(TRANSCRIPTS.sessionsDir, folder);
  const found = conversations(ctx, { assistant: "hermes", everywhere: true });
  return found.filter(({ transcript }) => isInside(folder, transcript.path));
}

function observeAll(args: MineArgs, ctx: Context): Observed[] {
  const limit = args.limit ?? ctx.setting(MINING.conversations);
  const progress = startProgress(ctx.host, "Mining conversations");
  const observed: Observed[] = [];
  const seen = new Set<string>();
  try {
    for (const conversation of chosenConversations(args, ctx)) {
      // A copy of a Claude Code transcript that is not marked as a fork is no second sighting either.
      const { transcript, id, started } = conversation;
      const events = [...readEvents(transcript, ctx)];
      const first = transcript.assistant === "claude-code" && events.find((event) => event.kind === "user");
      const origin = first ? `${first.time ?? started} ${first.text}` : `${transcript.assistant} ${id}`;
      if (seen.has(origin)) continue;
      seen.add(origin);
      observed.push(observe(events, conversation, conversation.redact));
      progress.update(observed.length);
      if (observed.length === limit) break;
    }
  } finally {
    progress.finish();
  }
  return observed;
}

function formatStaging({ staged, settled, omitted }: Staging, read: number, dryRun: boolean, ctx: Context): string {
  const lines = [
    `Mined ${plural(read, "conversation")}: ${plural(staged.length, "candidate")}.`,
    ...staged.map(
      ({ name, kind, occurrences, tokens, isNew }) =>
        `- ${name} (${kind}, ${plural(occurrences, "conversation")}, ${tokens} tokens${isNew ? "" : ", already waiting"})`,
    ),
  ];
  if (omitted > 0) lines.push(`… and ${omitted} more, which the next run stages.`);
  if (settled > 0) lines.push(`Left out ${settled} already approved, rejected or written.`);
  if (dryRun) lines.push("Dry run: nothing was staged.");
  else if (staged.length > 0) {
    lines.push(
      `Read the drafts in ${ctx.setting(MINING.folder)}, then run \`perseus skills approve NAME\` or \`reject NAME\`.`,
    );
  }
  return lines.join("\n");
}

export function mine(args: MineArgs, ctx: Context): Report {
  ctx.requireWorkspace();
  if (args.auto && !ctx.setting(MINING.automatic)) {
    throw new Failure("automatic mining is off", { hint: "Set `skills.mining.enabled: true`, or leave out --auto." });
  }
  const observed = observeAll(args, ctx);
  const min = args["min-occurrences"] ?? ctx.setting(MINING.occurrences);
  const runs = observed.flatMap(({ runs }) => runs);
  const answers = observed.flatMap(({ answers }) => answers);
  const procedures = [...repeats(runs, min), ...howTos(answers, min)].sort(
    (a, b) => b.sessions.length - a.sessions.length,
  );
  const dryRun = args["dry-run"];
  const workspace = args.all || args["sessions-dir"] !== undefined ? undefined : ctx.workspace;
  const staging = stageProcedures(procedures, { workspace, dryRun }, ctx);
  const { staged, settled, omitted } = staging;
  const candidates = staged.map(({ isNew, ...candidate }) => ({ ...candidate, new: isNew }));
  return {
    data: { conversations: observed.length, candidates, settled, omitted, dry_run: dryRun },
    text: () => formatStaging(staging, observed.length, dryRun, ctx),
  };
}
