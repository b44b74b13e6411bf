import type { Undone } from "../../cards/undo.ts";
import { isOwnClass } from "../../cards/vocabulary.ts";
import type { Judged } from "../card-view.ts";
import type { OpenCard } from "./card.tsx";
import { Note } from "./note.tsx";
import { takeBack } from "./notices.tsx";
import { Action } from "./parts.tsx";
import { useKeys, useShell } from "./shell.ts";

const UNDOING = {
  reverse: { name: "Undo", truth: "A worker will reverse it." },
  correct: {
    name: "Send a correction",
    truth: "This cannot be taken back. A worker will follow it with a correction that is labelled as one.",
  },
  corrective_card: {
    name: "Plan a remedy",
    truth: "This cannot be undone. You will get a card that offers to list what can still be done.",
  },
};

function Result({ view, judged }: { view: OpenCard["view"]; judged: Judged }) {
  const { pulse } = useShell();
  const { outcome, status } = view;
  if (outcome) {
    const option = judged.card.options.find(({ id }) => id === outcome.executed_option_id);
    return (
      <div class="result">
        <h3>{option?.label ?? outcome.executed_option_id}</h3>
        <p class="text">{outcome.result_summary}</p>
        {outcome.changed_state && <p class="muted text">Changed: {outcome.changed_state}</p>}
      </div>
    );
  }
  if (status === "running") return <p class="stakes">A worker is on it.</p>;
  if (status !== "ready") return null;
  const needsWorker = pulse.board === "embedded" && !pulse.demo;
  return <p class="stakes">Waiting for a worker. {needsWorker && <code>perseus keryx work</code>}</p>;
}

/** For a card that has been decided: what it did, and how it can be undone or corrected. */
export function Review({ judged, ...handle }: OpenCard & { judged: Judged }) {
  const shell = useShell();
  const { ask } = shell;
  const { view, note, send } = handle;
  const { card, undo } = judged;
  const wasDropped = view.status === "archived" && !view.outcome;
  const isRegretted = view.events.some(({ kind }) => kind === "regret");
  const mayRegret = !isOwnClass(card.class) && !isRegretted && view.fate !== "withdrawn";
  const regretName = wasDropped
    ? "Should have acted"
    : view.fate === "approved"
      ? "I regret this"
      : "Should have asked";

  const markReviewed = (): void => send("mark-reviewed", {}, () => ({ text: "Reviewed", card: view.id }), true);
  const askToUndo = (): void => {
    if (!undo.kind || undo.task_id) return;
    const { name, truth } = UNDOING[undo.kind];
    const isPlan = undo.kind === "corrective_card";
    const text = isPlan ? "A card for the remedy is in the inbox" : "A card to put it right has been made";
    ask({
      title: `${name}?`,
      lines: [card.title, truth, ...(undo.prompt && !isPlan ? [`Its instructions: ${undo.prompt}`] : [])],
      confirm: `Yes, ${name.toLowerCase()}`,
      onConfirm: () => send<Undone>("undo", {}, (reply) => ({ text, card: reply.undo_task_id })),
    });
  };
  const askToRegret = (): void =>
    ask({
      title: "Record a regret?",
      lines: [
        judged.regret_effect,
        view.status === "ready"
          ? "This card will not run, and goes back to the inbox."
          : "This does not undo anything.",
      ],
      confirm: "Yes, record it",
      onConfirm: () =>
        send("regret", { kind: wasDropped ? "should_have_acted" : "should_have_asked", note }, () => ({
          text: `Regret recorded: ${card.class} is cold`,
        })),
    });
  useKeys(
    { e: view.status === "done" ? markReviewed : undefined, u: askToUndo, r: mayRegret ? askToRegret : undefined },
    handle.takesKeys,
  );

  return (
    <>
      <Result view={view} judged={judged} />
      {mayRegret && <Note handle={handle} label="Note for a regret (optional)" hint="What should have happened?" />}
      <div class="actions">
        {view.status === "done" && (
          <Action tone="primary" shortcut="e" run={markReviewed}>
            Mark reviewed
          </Action>
        )}
        {view.can_cancel && (
          <Action run={() => shell.send(() => takeBack(view.id))}>
            {wasDropped ? "Bring back to the inbox" : "Take back before it runs"}
          </Action>
        )}
        {undo.kind && !undo.task_id && (
          <Action shortcut="u" run={askToUndo}>
            {UNDOING[undo.kind].name}
          </Action>
        )}
        {mayRegret && (
          <Action shortcut="r" run={askToRegret}>
            {regretName}
          </Action>
        )}
        {undo.kind && undo.task_id && <a href={`#/card/${undo.task_id}`}>See the card that puts it right</a>}
      </div>
      {undo.kind === "corrective_card" && <p class="muted">This cannot be undone.</p>}
      {!undo.kind && view.outcome && <p class="muted">No undo: {undo.reason}.</p>}
    </>
  );
}
