import type { Event } from "./transcript.ts";

type Call = Extract<Event, { kind: "call" }>;

/** A summary of a run of events. Lists are newest first, and nothing is masked. */
export interface Activity {
  latestRequest: string | undefined;
  files: string[];
  /** Commands that failed, and have not succeeded since. */
  failedCommands: string[];
  /** The assistant's last words after the latest request. */
  lastReply: string | undefined;
  /** A call made after those words. */
  lastCall: Call | undefined;
  /** Earlier events were not read. */
  partial: boolean;
}

/** A chain that succeeds has run each of its `&&` steps successfully. */
function stepsOf(command: string): string[] {
  return /[|;\n]/.test(command) ? [command] : [command, ...command.split("&&").map((step) => step.trim())];
}

export function summariseActivity(events: Iterable<Event>): Activity {
  const pending = new Map<string, Call>();
  const files = new Set<string>();
  const failed = new Set<string>();
  let latestRequest: string | undefined;
  let lastReply: string | undefined;
  let lastCall: Call | undefined;
  let partial = false;
  for (const event of events) {
    if (event.kind === "gap") partial = true;
    else if (event.kind === "call") {
      pending.set(event.id, event);
      lastCall = event;
    } else if (event.kind === "result") {
      const call = pending.get(event.id);
      pending.delete(event.id);
      for (const file of event.failed ? [] : (call?.files ?? [])) {
        files.delete(file);
        files.add(file);
      }
      const command = call?.command?.trim();
      if (command && event.failed) {
        failed.delete(command);
        failed.add(command);
      } else if (command) for (const step of stepsOf(command)) failed.delete(step);
    } else {
      if (event.kind === "user") latestRequest = event.text;
      lastReply = event.kind === "assistant" ? event.text : undefined;
      lastCall = undefined;
    }
  }
  const failedCommands = [...failed].reverse();
  return { latestRequest, files: [...files].reverse(), failedCommands, lastReply, lastCall, partial };
}
