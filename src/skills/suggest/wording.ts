// What the wording of a task says beyond its topic. The cues are English.
import { oneLine } from "../../text/markdown.ts";

const MAX_STEPS = 4;
/** A longer task is a story or a paste, whose sentences are no steps. */
const MAX_STEPPED_LENGTH = 400;
const VERBS = [
  "add analy[sz]e announce apply attach audit back benchmark build bump change check clean commit compare configure convert",
  "copy create debug delete deploy design document download draft draw e?mail explain export extract fetch file find fix",
  "format generate get import install lint list load look make measure merge migrate monitor move notify open optimi[sz]e",
  "package parse plan plot post profile publish pull push put read refactor release remove rename render report review",
  "rewrite roll run save scan schedule scrape search send set share ship speed store summari[sz]e tag tell test transcribe",
  "translate turn update upgrade upload validate verify write",
]
  .join(" ")
  .replaceAll(" ", "|");
const SEQUEL = "(?:and )?(?:then|after that|afterwards|finally)";
/** A bare "and" or comma more often joins two things than two steps, so a verb must follow. */
const BETWEEN_STEPS = new RegExp(
  `[,;.]? ${SEQUEL},? |(?:[,;.]? and|[,;.])(?: also)? (?=(?:please )?(?:${VERBS})\\b)`,
  "i",
);
const ASKS = new RegExp(`^(?:\\S+ ){0,4}(?:${VERBS})\\b`, "i");
const SYMPTOM =
  /\b(?:crash(?:es|ed|ing)|segfault\w*|throw(?:s|ing)|stack ?trace|traceback|null ?pointer|panic(?:s|ked)|hangs|freezes|(?:a|this|the|weird) bug|(?:is|are|s) broken|fails|failing|does nothing|(?:doesn['’]?t|does not|not|isn['’]?t|stopped|no longer) work(?:s|ing)?|(?:get|gets|getting|got|gives|returns) (?:an?|this) (?:\w+ )?(?:error|exception)|[a-z]+(?:error|exception):)(?!\w)/i;

/** People report a fault by its symptoms, and never say that they want it debugged. */
export function impliedWork(task: string): string | undefined {
  return SYMPTOM.test(task) ? "debugging: find the root cause of a bug" : undefined;
}

/** None unless there are several. An opening that asks for nothing, such as "the build is red", is no step. */
export function stepsOf(task: string): string[] {
  if (task.length > MAX_STEPPED_LENGTH) return [];
  const parts = oneLine(task).replace(/\.$/, "").split(BETWEEN_STEPS);
  const steps = parts.filter((part, at) => at > 0 || ASKS.test(part));
  return steps.length > 1 ? steps.slice(0, MAX_STEPS) : [];
}
