import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Fact } from "./parts.tsx";
import type { Question } from "./shell.ts";

const KEYS = [
  ["j, k", "Next and previous card"],
  ["1 to 9", "Pick an option"],
  ["a", "Approve it. Asks first, unless it affects only you and can be undone"],
  ["f", "Write feedback. Ctrl+Enter approves, Esc leaves the field"],
  ["d", "Dismiss the card"],
  ["x", "Clear it as no longer relevant"],
  ["z", "Take back the decision that you just made"],
  ["e", "Mark a finished card as reviewed"],
  ["u", "Undo or correct it"],
  ["r", "Record a regret"],
  ["/", "Search the list. Esc clears the search"],
  ["i, l, p, s, m", "Inbox, review log, policy, sources, metrics"],
  ["?", "This help"],
];

function Modal({ title, close, children }: { title: string; close(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-default]")?.focus();
  }, []);
  // A key that is still held from opening the dialog must not answer it.
  const onKeyDown = (event: KeyboardEvent) => event.repeat && event.preventDefault();
  return (
    <dialog ref={dialog} class="card" aria-labelledby="dialog-title" onClose={close} onKeyDown={onKeyDown}>
      <h2 id="dialog-title">{title}</h2>
      {children}
    </dialog>
  );
}

function closeDialog(): void {
  document.querySelector("dialog")?.close();
}

export function Confirm({ question, close }: { question: Question; close(): void }) {
  const { title, lines, confirm, isGrave, onConfirm } = question;
  const onClick = (): void => {
    closeDialog();
    onConfirm();
  };
  return (
    <Modal title={title} close={close}>
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
      <div class="actions">
        <button type="button" data-default={isGrave || undefined} onClick={closeDialog}>
          Cancel
        </button>
        <button type="button" class={isGrave ? "grave" : "primary"} data-default onClick={onClick}>
          {confirm}
        </button>
      </div>
    </Modal>
  );
}

export function Help({ close }: { close(): void }) {
  return (
    <Modal title="Keyboard" close={close}>
      <dl class="facts">
        {KEYS.map(([keys, meaning]) => (
          <Fact key={keys} name={<kbd>{keys}</kbd>} value={meaning} />
        ))}
      </dl>
      <div class="actions">
        <button type="button" data-default onClick={closeDialog}>
          Close
        </button>
      </div>
    </Modal>
  );
}
