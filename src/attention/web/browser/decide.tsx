import type { Acted } from "../../cards/decisions.ts";
import type { Executed } from "../../cards/execute.ts";
import type { Option } from "../../cards/schemas.ts";
import { isOwnClass, PROPOSAL_CLASSES } from "../../cards/vocabulary.ts";
import type { Judged } from "../card-view.ts";
import type { OpenCard } from "./card.tsx";
import { Note } from "./note.tsx";
import { Action, Badges, Fact, When } from "./parts.tsx";
import { type Notice, useKeys, useShell } from "./shell.ts";
import { graveLabels, type Label, riskLabels, sentence } from "./words.ts";

function tooLate({ status }: Acted): Notice {
  return { text: `This card was decided elsewhere and is ${status}. Nothing was changed`, isError: true };
}

function approved(reply: Executed, option: Option): Notice {
  const { action, status, task_id, result } = reply;
  // Answering a question, or approving the gate of a task, completes its card at once.
  if (action === "promoted" || (action === "approved" && status === "done"))
    return { text: result ?? `Approved: ${option.label}`, card: task_id, canCancel: status === "ready" };
  if (action === "applied") return { text: "The policy is updated" };
  if (action !== "approved") return tooLate(reply);
  return {
    text: `This Perseus did not make the proposal. Check its references, then run: perseus keryx policy apply ${task_id}`,
    isError: true,
  };
}

function dismiss({ send, note, view }: OpenCard, canCancel: boolean, irrelevant: boolean = false): void {
  const notice = (reply: Acted): Notice =>
    reply.action === "archived"
      ? { text: irrelevant ? "Cleared" : "Dismissed", card: reply.task_id, canCancel }
      : tooLate(reply);
  // Feedback that is left from an earlier approval is no reason for a dismissal.
  send("dismiss", { reason: note === view.last_approval?.user_feedback ? "" : note, irrelevant }, notice, true);
}

export function Malformed(handle: OpenCard) {
  const canCancel = useShell().pulse.board === "embedded";
  return (
    <>
      <p class="warning">This card is not valid, so nothing can run from it. Its collector has to correct these:</p>
      <pre class="text">{handle.view.problems.join("\n")}</pre>
      {handle.view.is_waiting && <Action run={() => dismiss(handle, canCancel)}>Dismiss</Action>}
    </>
  );
}

/** There is nothing to decide here, and a button to approve would seem to give the permission. */
export function Waiting(handle: OpenCard) {
  const clear = (): void => dismiss(handle, false, true);
  useKeys({ x: clear }, handle.takesKeys);
  return (
    <>
      <p class="muted">Answer in the assistant’s own window. This card leaves when the conversation goes on.</p>
      <div class="actions">
        <Action shortcut="x" run={clear}>
          Clear it now
        </Action>
      </div>
    </>
  );
}

function Stakes({ judged: { card, default_at } }: { judged: Judged }) {
  const { now } = useShell().pulse;
  const fallback = card.default_on_timeout;
  const label = card.options.find(({ id }) => id === fallback?.option_id)?.label;
  if (!card.risk && !card.deadline && !fallback) return null;
  return (
    <dl class="facts stakes">
      {card.risk && <dt>At stake</dt>}
      {card.risk && <dd class="text">{card.risk}</dd>}
      <Fact name="Due" value={card.deadline && <When time={card.deadline} />} />
      {fallback && <dt>If you do nothing</dt>}
      {fallback && default_at === null && <dd>It waits for you. No default is counting down.</dd>}
      {fallback && default_at !== null && (
        <dd>
          {fallback.action === "dismiss" ? "It is dismissed " : `“${label}” runs `}
          <strong>{default_at > now ? <When time={default_at} /> : "at the next tick"}</strong>.
        </dd>
      )}
    </dl>
  );
}

export function Decide({ judged, ...handle }: OpenCard & { judged: Judged }) {
  const { ask, tell, pulse } = useShell();
  const canCancel = pulse.board === "embedded";
  const { view, note, pick, send } = handle;
  const { card } = judged;
  const picked = handle.picked ?? card.ui?.primary_option_id;
  const option = card.options.find(({ id }) => id === picked) ?? (card.options[0] as Option);
  const isProposal = PROPOSAL_CLASSES.includes(card.class);
  // A rule is changed by another proposal, so what `undo` can do does not apply.
  const risksOf = (each: Option): Label[] => (isProposal ? [["Changes the policy", "warn"]] : riskLabels(each));
  const isGrave = graveLabels(option).length > 0;

  const approve = (isByKey: boolean): void => {
    if (option.requires_input && !note.trim()) {
      document.querySelector("textarea")?.focus();
      tell({ text: "This option needs your input first" });
      return;
    }
    const run = (): void =>
      send<Executed>("execute", { option_id: option.id, feedback: note }, (reply) => approved(reply, option), true);
    const risks = risksOf(option);
    const isMild = risks.every(([, tone]) => tone === "good");
    const lines = [card.title, risks.map(([text]) => sentence(text)).join(" ")];
    if (isGrave || (isByKey && !isMild))
      ask({ title: `${option.label}?`, lines, confirm: "Yes, approve", isGrave, onConfirm: run });
    else run();
  };
  const askToDismiss = (): void =>
    ask({
      title: "Dismiss this card?",
      lines: [
        card.title,
        isOwnClass(card.class)
          ? "Nothing runs, and no rule changes."
          : `Confidence in ${card.class} starts again from cold.`,
        ...(canCancel ? [] : ["On Hermes, a dismissal cannot be taken back."]),
      ],
      confirm: "Yes, dismiss",
      onConfirm: () => dismiss(handle, canCancel),
    });
  useKeys(
    {
      a: () => approve(true),
      "Ctrl+Enter": () => approve(true),
      d: askToDismiss,
      x: () => dismiss(handle, canCancel, true),
    },
    handle.takesKeys,
  );
  useKeys(Object.fromEntries(card.options.slice(0, 9).map(({ id }, index) => [index + 1, () => pick(id)])));

  return (
    <>
      {view.flagged && (
        <p class="warning text">
          <strong>This card came back.</strong> {sentence(view.flagged)} Approving it runs it again.
        </p>
      )}
      <Stakes judged={judged} />
      <fieldset class="options">
        <legend>What should happen?</legend>
        {card.options.map((each, index) => (
          <label key={each.id}>
            <input type="radio" name="option" checked={each === option} onChange={() => pick(each.id)} />
            <span class="choice">
              <strong>{each.label}</strong>
              {card.options.length > 1 && each.id === card.ui?.primary_option_id && (
                <span class="muted">Recommended</span>
              )}
              <span class="risks">
                <Badges labels={risksOf(each)} />
              </span>
            </span>
            <span class="muted text prompt">{isProposal ? "This takes effect at once." : each.execution_prompt}</span>
            {index < 9 && <kbd>{index + 1}</kbd>}
          </label>
        ))}
      </fieldset>
      <Note
        handle={handle}
        label={option.requires_input ? "Your input (required)" : "Feedback (optional)"}
        hint={option.input_hint || "Anything the worker should know, or why you dismiss it"}
      />
      <div class="actions">
        <Action tone={isGrave ? "grave" : "primary"} shortcut="a" run={() => approve(false)}>
          Approve: {option.label}
        </Action>
        <Action shortcut="d" run={judged.track.band === "cold" ? () => dismiss(handle, canCancel) : askToDismiss}>
          Dismiss
        </Action>
        <Action shortcut="x" run={() => dismiss(handle, canCancel, true)}>
          No longer relevant
        </Action>
      </div>
    </>
  );
}
