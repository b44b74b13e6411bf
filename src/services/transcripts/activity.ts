import { kindOfRemark, type RemarkKind, setsNewGoal, steeringIn } from "./remarks.ts";
import type { Event } from "./transcript.ts";

type Call = Extract<Event, { kind: "call" }>;

/** Something that the person said on the way. It is cut to its `steering` sentences only after it has been masked. */
export interface Remark {
  text: string;
  /** What it answers. */
  question?: string;
  /** It corrects the assistant or settles something. */
  steers: boolean;
}

/** Where a conversation stands. Nothing is masked. */
export interface Activity {
  /** The first request, or the last that replaced it. */
  goal: string | undefined;
  latestRequest: string | undefined;
  /** All else of substance that the person said, in order. */
  remarks: Remark[];
  todos: string[];
  /** Newest first. */
  files: string[];
  /** Commands that failed, and have not succeeded since. Newest first. */
  failedCommands: string[];
  /** The assistant's last words on the work, after the latest request. */
  lastReply: string | undefined;
  /** A call made after those words. */
  lastCall: Call | undefined;
  /** False for small talk, and for a few questions that led to no work. */
  isWork: boolean;
  /** Some events were not read. */
  partial: boolean;
}

/** A prompt, and all that followed it up to the next one. */
interface Turn {
  prompt: string | undefined;
  kind: RemarkKind;
  /** Answers to questions and reasons for refusing. */
  remarks: Remark[];
  reply?: string;
  lastCall?: Call;
  calls: number;
  changesWork: boolean;
}

/** With this many calls or questions, finding something out is itself a piece of work. */
const INQUIRY_CALLS = 8;
const INQUIRY_QUESTIONS = 4;
const ACKNOWLEDGEMENT = /^(?:(?:ok(?:ay)?|noted|understood|got it|will do|sure|agreed|makes sense|thanks)\W*)+$/i;
/** It marks a sign-off whose own wording was not recognised. */
const FAREWELL = /^(?:you.re welcome|see you|good ?night|(?:good)?bye|have a (?:good|nice|great)|any ?time)\b.{0,60}$/i;

function turnsOf(events: readonly Event[]): Turn[] {
  const opened = (prompt?: string): Turn => {
    const kind = prompt === undefined ? "go-ahead" : kindOfRemark(prompt);
    return { prompt, kind, remarks: [], calls: 0, changesWork: false };
  };
  const turns = [opened()];
  let question: string | undefined;
  for (const event of events) {
    const turn = turns.at(-1) as Turn;
    if (event.kind === "gap") turns.push(opened());
    else if (event.kind === "user" && !event.via) turns.push(opened(event.text));
    else if (event.kind === "user") turn.remarks.push({ text: event.text, question, steers: true });
    else if (event.kind === "assistant" && !event.asks) Object.assign(turn, { reply: event.text, lastCall: undefined });
    else if (event.kind === "call") {
      turn.lastCall = event;
      turn.changesWork ||= ++turn.calls >= INQUIRY_CALLS || event.files.length > 0 || event.todos !== undefined;
    }
    question = event.kind === "assistant" && event.asks ? event.text : undefined;
  }
  return turns;
}

function isRequest({ kind, changesWork }: Turn): boolean {
  return kind === "request" || (kind === "question" && changesWork);
}

function whereItStopped(turns: readonly Turn[], latest: Turn | undefined): Pick<Activity, "lastReply" | "lastCall"> {
  const isOnTheWork = (turn: Turn): boolean =>
    turn === latest || turn.changesWork || turn.kind === "go-ahead" || turn.kind === "request";
  for (const turn of turns.filter(isOnTheWork).reverse()) {
    const { reply, lastCall, calls } = turn;
    const saysNothing = reply === undefined ? turn !== latest : ACKNOWLEDGEMENT.test(reply) || FAREWELL.test(reply);
    if (calls > 0 || !saysNothing) return { lastReply: reply, lastCall };
  }
  return { lastReply: turns.findLast(({ reply }) => reply)?.reply, lastCall: undefined };
}

/** A chain that succeeds has run each of its `&&` steps successfully. */
function stepsOf(command: string): string[] {
  return /[|;\n]/.test(command) ? [command] : [command, ...command.split("&&").map((step) => step.trim())];
}

function outcomesOf(events: readonly Event[]): Pick<Activity, "files" | "failedCommands" | "todos"> {
  const pending = new Map<string, Call>();
  const files = new Set<string>();
  const failed = new Set<string>();
  let todos: string[] = [];
  let earlierTodos = todos;
  for (const event of events) {
    if (event.kind === "gap") {
      // What was not read may have mended these.
      failed.clear();
      todos = [];
    } else if (event.kind === "call") {
      pending.set(event.id, event);
      if (event.todos) [earlierTodos, todos] = [todos, event.todos];
    } else if (event.kind === "result") {
      const call = pending.get(event.id);
      pending.delete(event.id);
      if (event.failed && call?.todos === todos) todos = earlierTodos;
      for (const file of event.failed ? [] : (call?.files ?? [])) {
        files.delete(file);
        files.add(file);
      }
      const command = event.refused ? undefined : call?.command?.trim();
      if (command && event.failed) {
        failed.delete(command);
        failed.add(command);
      } else if (command) for (const step of stepsOf(command)) failed.delete(step);
    }
  }
  return { files: [...files].reverse(), failedCommands: [...failed].reverse(), todos };
}

export function summariseActivity(events: readonly Event[]): Activity {
  const turns = turnsOf(events);
  const requests = turns.filter(isRequest);
  const questions = turns.filter(({ kind }) => kind === "question");
  const asked = requests.length > 0 ? requests : questions;
  const goal = asked.findLast(({ prompt = "" }) => setsNewGoal(prompt)) ?? asked[0];
  const latest = asked.at(-1);
  const goalAt = goal ? turns.indexOf(goal) : 0;
  const remarks = turns.flatMap((turn, index) => {
    const { prompt = "" } = turn;
    const isShownElsewhere = turn === goal || turn === latest;
    const steers = (isRequest(turn) || turn.kind === "question") && steeringIn(prompt) !== undefined;
    // A goal that was given up takes its requests with it. Corrections often hold for what follows.
    const counts = steers ? turn !== asked[0] : isRequest(turn) && index > goalAt;
    return [...(counts && !isShownElsewhere ? [{ text: prompt, steers }] : []), ...turn.remarks];
  });
  const partial = events.some(({ kind }) => kind === "gap");
  const isWork = partial || requests.length > 0 || questions.length >= INQUIRY_QUESTIONS;
  return {
    goal: goal?.prompt,
    latestRequest: latest === goal ? undefined : latest?.prompt,
    remarks,
    ...outcomesOf(events),
    ...whereItStopped(turns, latest),
    isWork: isWork || turns.some(({ changesWork }) => changesWork),
    partial,
  };
}
