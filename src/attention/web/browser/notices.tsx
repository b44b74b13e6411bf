import type { Acted } from "../../cards/decisions.ts";
import { call } from "./api.ts";
import { Action } from "./parts.tsx";
import { type Notice, useKeys, useShell } from "./shell.ts";
import { sentence } from "./words.ts";

/** Takes back the decision on a card, and opens that card in the inbox. */
export async function takeBack(id: string): Promise<Notice> {
  await call<Acted>(`tasks/${id}/cancel`, {});
  location.assign(`#/card/${id}`);
  return { text: "Taken back. The card waits for you again" };
}

export function NoticeBar({ notice, close }: { notice: Notice; close(): void }) {
  const { send } = useShell();
  const { text, card, isError, canCancel } = notice;
  const cancel = card && canCancel ? () => send(() => takeBack(card)) : undefined;
  useKeys({ z: cancel });
  return (
    <p class={isError ? "error" : ""}>
      <span>{sentence(text)}</span>
      {cancel && (
        <Action shortcut="z" run={cancel}>
          Take back
        </Action>
      )}
      {card && <a href={`#/card/${card}`}>Open</a>}
      {isError && (
        <button type="button" onClick={close}>
          Close
        </button>
      )}
    </p>
  );
}
