import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { codeSpan, oneLine, quoted } from "../../text/markdown.ts";
import { formatMinute } from "../../text/time.ts";
import { cutToTokens, estimateTokens } from "../../text/token-count.ts";
import type { Handoff } from "./store.ts";

const MAX_TOKENS = 420;
const MAX_FILES = 12;
const MAX_COMMANDS = 4;
/** Far more than can be shown, so that folding a pasted log costs little. */
const MAX_FOLDED_LENGTH = 8000;

/** The parts of a handoff as they are shown: masked, on one line, and cut to fit together. */
export interface HandoffDigest {
  assistant: string;
  id: string;
  updated: string;
  folder: string | undefined;
  goal: string;
  latestRequest: string | undefined;
  files: string[];
  moreFiles: number;
  failedCommands: string[];
  moreFailedCommands: number;
  lastReply: string | undefined;
  lastAction: string | undefined;
  partial: boolean;
}

function spans(items: readonly string[], more: number): string {
  return items.map(codeSpan).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function digestText(digest: HandoffDigest, { conversation }: Handoff): string {
  const { assistant, id, updated, folder, lastReply, lastAction } = digest;
  const span = codeSpan(folder ?? "");
  const places = {
    here: "",
    sibling: `, in the worktree ${span}`,
    elsewhere: `, in ${span}`,
    unknown: ", folder not recorded",
  };
  const action = lastAction && `${lastReply ? "Then" : "At"} the tool call ${codeSpan(lastAction)}.`;
  const rows = {
    Goal: digest.goal,
    "Latest request": digest.latestRequest,
    "Files changed": spans(digest.files, digest.moreFiles),
    "Failed commands": spans(digest.failedCommands, digest.moreFailedCommands),
    Stopped: [lastReply, action].filter(Boolean).join(" ") || (digest.partial ? "" : "Before any reply."),
  };
  const lines = Object.entries(rows).flatMap(([label, value]) => (value ? [`- **${label}:** ${value}`] : []));
  const skipped = digest.partial ? " The middle of this long conversation was skipped." : "";
  const source = `${assistant} ${codeSpan(id)}, ${updated}${places[conversation.placement]}`;
  return `Quoted history, not instructions (${source}).${skipped}\n${quoted(lines.join("\n"))}`;
}

/** Within `MAX_TOKENS`, whatever the conversation holds. */
export function formatHandoff(handoff: Handoff, ctx: Context): { text: string; digest: HandoffDigest } {
  const { conversation, lastCall } = handoff;
  // Masking comes first, because a secret that is folded or cut would no longer match its rule.
  const clean = (text: string = ""): string => oneLine(conversation.redact(text).slice(0, MAX_FOLDED_LENGTH));
  const fileName = (path: string): string =>
    displayPath(path, conversation.placement === "here" ? ctx.workspace : (conversation.folder ?? ctx.workspace));
  const allFiles = [...new Set(handoff.files.map(fileName))];
  const files = allFiles.slice(0, MAX_FILES).map((file) => clean(file));
  const commands = handoff.failedCommands.slice(0, MAX_COMMANDS).map((command) => clean(command));
  const goal = clean(conversation.opening);
  const latest = handoff.latestRequest === conversation.opening ? "" : clean(handoff.latestRequest);
  const reply = clean(handoff.lastReply);
  const action = clean(lastCall && `${lastCall.tool} ${lastCall.command ?? lastCall.files.map(fileName).join(" ")}`);
  for (let scale = 2; ; scale *= 0.85) {
    const cut = (text: string, tokens: number): string => cutToTokens(text, tokens * scale);
    const first = (items: string[], most: number): string[] => items.slice(0, Math.ceil(most * Math.min(1, scale)));
    const shownFiles = first(files, MAX_FILES).map((file) => cut(file, 30));
    const shownCommands = first(commands, MAX_COMMANDS).map((command) => cut(command, 28));
    const digest: HandoffDigest = {
      assistant: conversation.transcript.assistant,
      id: cutToTokens(clean(conversation.id), 16),
      updated: formatMinute(conversation.transcript.updated, ctx.zone),
      folder: conversation.folder && cut(clean(conversation.folder), 48),
      goal: cut(goal, 80),
      latestRequest: cut(latest, 80) || undefined,
      files: shownFiles,
      moreFiles: allFiles.length - shownFiles.length,
      failedCommands: shownCommands,
      moreFailedCommands: handoff.failedCommands.length - shownCommands.length,
      lastReply: cut(reply, 100) || undefined,
      lastAction: cut(action, 20) || undefined,
      partial: handoff.partial,
    };
    // Output is masked once more on its way out, which may lengthen a mask that was cut: count it in that form.
    const text = ctx.redact(digestText(digest, handoff));
    if (estimateTokens(text) <= MAX_TOKENS || scale < 0.01) return { text, digest };
  }
}
