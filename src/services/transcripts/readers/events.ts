import type { Event, Use } from "../transcript.ts";
import { type Fields, fields, list, parsed, text } from "./records.ts";
import { commandOf, filesOf, todosOf, useOf } from "./tools.ts";

type Time = number | undefined;

const MAX_RESULT_LENGTH = 4000;

/** Elements that assistants wrap around text which they put in the person's turn. */
const INJECTED_ELEMENT =
  /(?:^[ \t]*<((?:local-)?command-[a-z]+|bash-(?:input|stdout|stderr)|ide_[a-z_]+|[a-z-]+-hook|[a-z_]+_(?:context|instructions|notification)|hook_prompt|[a-z]+-(?:notification|message|context)|user-memory-input|user_(?:shell_command|action)|environment_details|system_reminder|turn_aborted|state_snapshot|recommended_plugins|skill|INSTRUCTIONS)|<(system-reminder|hook_context))(?: [^<>]{0,400})?>/gm;

/** How whole texts that nobody typed begin. */
const INJECTED_OPENING =
  /^(?:# AGENTS\.md instructions|Caveat: The messages below|This session is being continued from|Another language model started to solve|Base directory for this skill:|\w+ hook (?:feedback|blocking error|success)|Warning: apply_patch was requested|This is the Gemini CLI\.|System: Please continue|<\/?image\b[^>]*>$|\[(?:Request interrupted|CONTEXT (?:COMPACTION|SUMMARY)|(?:SYSTEM|System|System note|IMPORTANT):|Your active task list))/;

function typedPart(whole: string): string {
  let kept = "";
  let from = 0;
  INJECTED_ELEMENT.lastIndex = 0;
  for (let match = whole.includes("<") && INJECTED_ELEMENT.exec(whole); match; match = INJECTED_ELEMENT.exec(whole)) {
    const closing = `</${match[1] ?? match[2]}>`;
    const end = whole.indexOf(closing, match.index);
    kept += whole.slice(from, match.index);
    from = end < 0 ? whole.length : end + closing.length;
    INJECTED_ELEMENT.lastIndex = from;
  }
  const typed = (kept + whole.slice(from)).trim().replace(/^\[Workspace::v1:[^\]]*\]\s*/, "");
  return INJECTED_OPENING.test(typed) ? "" : typed;
}

/** A path such as `/usr/bin` is no command. */
const SLASH_COMMAND = /^\/([\p{L}_][\p{L}\p{N}_:-]*)(?=\s|$)/u;

/** A list of one message, or of none when nothing of the speaker's own is left. */
export function message(kind: "user" | "assistant", parts: readonly string[], time: Time, uses?: Use): Event[] {
  const own = parts.map((part) => (kind === "user" ? typedPart(part) : part.trim())).filter(Boolean);
  if (own.length === 0) return [];
  const whole = own.join("\n\n");
  if (kind === "assistant") return [{ kind, time, text: whole }];
  const name = SLASH_COMMAND.exec(whole)?.[1];
  return [{ kind, time, text: whole, uses: uses ?? (name ? { kind: "command", name } : undefined) }];
}

/** A question that was put through a tool, and what the person chose or typed. Nothing, if they gave no answer. */
export function answer(question: unknown, given: unknown, time: Time): Event[] {
  const words = [given].flat().map(text).filter(Boolean).join(", ").trim();
  if (words === "") return [];
  const asked: Event[] = text(question) ? [{ kind: "assistant", time, text: text(question), asks: true }] : [];
  return [...asked, { kind: "user", time, text: words, via: "answer" }];
}

/** For a tool that takes a list of `questions`. */
export function answers(input: unknown, givenTo: (question: Fields, index: number) => unknown, time: Time): Event[] {
  const questions = list(fields(parsed(input)).questions);
  return questions.flatMap((question, index) => answer(question.question, givenTo(question, index), time));
}

export function call(id: unknown, name: unknown, input: Fields, time: Time): Extract<Event, { kind: "call" }> {
  const tool = text(name);
  const [command, files] = [commandOf(tool, input), filesOf(tool, input)];
  return {
    kind: "call",
    time,
    id: text(id),
    tool,
    command,
    files,
    uses: useOf(tool, input),
    todos: todosOf(tool, input),
  };
}

/** How the assistants tell their model that the person refused a call, and how they bring in the reason. */
const REFUSAL = /^(?:The user (?:doesn't want to|rejected|declined)|Plan rejected|\[Operation Cancelled\])/;
const REASON = /(?:the user said|the following feedback|User feedback|reason for the rejection):\s*/;

/** The result, then the person's reason if they refused the call and gave one. */
export function result(id: unknown, failed: boolean, output: string, time: Time): Event[] {
  if (!failed) return [{ kind: "result", time, id: text(id), failed, text: "" }];
  if (!REFUSAL.test(output)) {
    // Whole lines only: half of a secret would no longer match its rule.
    const end = output.length > MAX_RESULT_LENGTH ? output.lastIndexOf("\n", MAX_RESULT_LENGTH) + 1 : output.length;
    return [{ kind: "result", time, id: text(id), failed, text: output.slice(0, end) }];
  }
  const lead = REASON.exec(output);
  // Claude Code may add a note for its model after the reason.
  const reason = lead && typedPart(output.slice(lead.index + lead[0].length).split("\n\nNote: The user's")[0] ?? "");
  const refusal: Event = { kind: "result", time, id: text(id), failed, refused: true, text: "" };
  return reason ? [refusal, { kind: "user", time, text: reason, via: "refusal" }] : [refusal];
}

/** What a subagent's conversation adds to its parent's: the calls that changed files, with their results. */
export function editsAmong(events: Iterable<Event>): Event[] {
  const edits = new Set<string>();
  return Iterator.from(events)
    .filter((event) => {
      if (event.kind === "call" && event.files.length > 0) return edits.add(event.id);
      return event.kind === "result" && edits.delete(event.id);
    })
    .toArray();
}

export function isFailingCode(code: unknown): boolean {
  return typeof code === "number" && code !== 0;
}
