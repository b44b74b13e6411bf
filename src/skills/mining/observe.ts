import { hasSubstance } from "../../services/transcripts/remarks.ts";
import type { Event } from "../../services/transcripts/store.ts";
import { oneLine } from "../../text/markdown.ts";
import { type Answer, answerIn, questionIn } from "./how-tos.ts";
import { type Step, stepsOf } from "./steps.ts";

/** The commands that succeeded for one request. */
export interface Run {
  session: string;
  request: string;
  steps: Step[];
  /** What a command said when it failed, by its shape. */
  failures: Map<string, string>;
}

export interface Observed {
  runs: Run[];
  answers: Answer[];
}

const MAX_STEPS = 2000;
const MAX_ANSWERS = 50;
const MAX_QUOTED_LENGTH = 160;
const MAX_MASKED_LENGTH = 20_000;

/** Reduces one conversation to what mining needs, as it streams past. All that is kept is masked. */
export function observe(
  events: Iterable<Event>,
  { id: session, folder }: { id: string; folder: string | undefined },
  mask: (text: string) => string,
): Observed {
  const quote = (text: string): string => oneLine(mask(text.slice(0, MAX_MASKED_LENGTH)), MAX_QUOTED_LENGTH);
  const observed: Observed = { runs: [], answers: [] };
  const awaited = new Map<string, string>();
  let request = "";
  let question: string | undefined;
  let run: Run | undefined;
  let stepCount = 0;
  for (const event of events) {
    // A go-ahead, or an answer to the assistant's question, continues the request before it.
    if (event.kind === "user" && !event.via && hasSubstance(event.text)) {
      request = event.text;
      question = questionIn(event.text) ? questionIn(mask(event.text)) : undefined;
      run = undefined;
    } else if (event.kind === "assistant" && question && observed.answers.length < MAX_ANSWERS) {
      const answer = event.text.length <= MAX_MASKED_LENGTH ? answerIn(mask(event.text)) : undefined;
      if (!answer) continue;
      observed.answers.push({ ...answer, session, question });
      question = undefined;
    } else if (event.kind === "call" && event.command) awaited.set(event.id, event.command);
    else if (event.kind === "result") {
      const command = awaited.get(event.id);
      awaited.delete(event.id);
      // Masking costs most, and most commands are no step.
      if (command === undefined || stepCount >= MAX_STEPS || stepsOf(command, folder).length === 0) continue;
      const steps = stepsOf(mask(command), folder);
      if (!run) {
        run = { session, request: quote(request), steps: [], failures: new Map() };
        observed.runs.push(run);
      }
      stepCount += steps.length;
      if (!event.failed) run.steps.push(...steps);
      else if (steps[0] && steps.length === 1) {
        const cause = /^.*\b(?:error|fatal|denied|refused|missing|not)\b.*/im.exec(mask(event.text))?.[0];
        if (cause) run.failures.set(steps[0].shape, oneLine(cause, MAX_QUOTED_LENGTH));
      }
    }
  }
  return observed;
}
