import { useLayoutEffect, useRef } from "preact/hooks";
import type { OpenCard } from "./card.tsx";

/** The card whose field was taken away in mid-sentence, because the card was decided elsewhere. */
let interrupted: string | undefined;

export function Note({ handle, label, hint }: { handle: OpenCard; label: string; hint: string }) {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const element = field.current;
    // Without the focus, the rest of the sentence would be taken for shortcuts.
    if (interrupted === handle.view.id) element?.focus();
    interrupted = undefined;
    return () => {
      if (document.activeElement === element) interrupted = handle.view.id;
    };
  }, []);
  return (
    <label class="note">
      <span>{label}</span>
      <textarea
        ref={field}
        rows={2}
        placeholder={hint}
        value={handle.note}
        onInput={(event) => handle.setNote(event.currentTarget.value)}
      />
    </label>
  );
}
