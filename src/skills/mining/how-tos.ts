import { stem } from "../../search/words.ts";
import { oneLine } from "../../text/markdown.ts";
import { nameFrom, type Procedure, topicWords } from "./procedure.ts";

export interface Answer {
  session: string;
  question: string;
  steps: string[];
  pitfalls: string[];
}

const MAX_REQUEST_LENGTH = 500;
const MAX_QUESTION_LENGTH = 160;
const MIN_STEPS = 3;
const MAX_STEPS = 20;
const MAX_PITFALLS = 5;
const HOW_TO =
  /(?:^|[.!?:,]\s+)((?:how (?:(?:do|can|should) (?:i|we|you)|to)|what(?:'s| is| are) the (?:steps|procedure|process) (?:to|for)|walk me through) ((?:[^.?!\n]|\.(?=\w))+)\??)/i;
const STEP = /^(?:#+ )?(?:\*\*)?(?:Step )?(\d+)[.):](?:\*\*)? +(.+)/i;
const PITFALL = /^[\s>*-]*((?:warning|caution|important|careful|never|do not|don't)\b.*)/i;

/** A how-to question that stands by itself: "how do I fix this?" does not. */
export function questionIn(request: string): string | undefined {
  const [, question, topic = ""] = (request.length <= MAX_REQUEST_LENGTH && HOW_TO.exec(request)) || [];
  if (!question || /\b(?:this|that|it|these|those)\b/i.test(topic) || topicWords(topic).length < 2) return undefined;
  return oneLine(question, MAX_QUESTION_LENGTH);
}

/** The first numbered list of a text, each item with the code and the indented lines under it. */
export function answerIn(text: string): Pick<Answer, "steps" | "pitfalls"> | undefined {
  const steps: string[][] = [];
  const pitfalls: string[] = [];
  let inCode = false;
  let ended = false;
  let indent = 0;
  for (const line of text.split("\n")) {
    const isFence = /^\s*(?:```|~~~)/.test(line);
    if (isFence && !inCode) indent = line.length - line.trimStart().length;
    if (isFence) inCode = !inCode;
    const [, number, start = ""] = STEP.exec(line) ?? [];
    const pitfall = PITFALL.exec(line)?.[1];
    if (isFence || inCode) {
      if (!ended) steps.at(-1)?.push(line.slice(0, indent).trimStart() + line.slice(indent));
    } else if (number) {
      ended ||= Number(number) !== steps.length + 1;
      if (!ended) steps.push([start.split("**").length % 2 === 0 ? start.replace("**", "") : start]);
    } else if (pitfall) pitfalls.push(oneLine(pitfall.replaceAll("**", "")));
    else if (/^\s+\S/.test(line) && !ended) steps.at(-1)?.push(line.trim());
    else if (line.trim() !== "") ended ||= steps.length > 0;
  }
  if (inCode || steps.length < MIN_STEPS || steps.length > MAX_STEPS) return undefined;
  return { steps: steps.map((lines) => lines.join("\n")), pitfalls: pitfalls.slice(0, MAX_PITFALLS) };
}

function isConcrete({ steps }: Answer): boolean {
  return steps.filter((step) => step.includes("`")).length * 2 >= steps.length;
}

/** Takes answers newest first. One is enough when its steps are mostly code; any other has to recur. */
export function howTos(answers: readonly Answer[], minOccurrences: number): Procedure[] {
  const wordsOf = ({ question }: Answer): string[] => topicWords(HOW_TO.exec(question)?.[2] ?? question);
  const groups = Map.groupBy(answers, (answer) => wordsOf(answer).map(stem).sort().join(" "));
  return [...groups].flatMap(([identity, group]): Procedure[] => {
    const best = group.find(isConcrete) ?? (group[0] as Answer);
    const sessions = [...new Set(group.map(({ session }) => session))];
    if (identity === "" || (!isConcrete(best) && sessions.length < minOccurrences)) return [];
    const { question, steps, pitfalls } = best;
    const name = nameFrom(wordsOf(best));
    return [{ kind: "howto", name, identity, description: question, trigger: question, steps, pitfalls, sessions }];
  });
}
