import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import type { Pulse } from "../listings.ts";

export interface Question {
  title: string;
  lines: string[];
  confirm: string;
  /** Cancel has the focus, so that Enter says no. */
  isGrave?: boolean;
  onConfirm(): void;
}

export interface Notice {
  text: string;
  isError?: boolean;
  /** A card to link to. */
  card?: string;
  /** The decision on that card can be taken back. */
  canCancel?: boolean;
}

/** What the frame of the page offers to each view. */
export interface Shell {
  pulse: Pulse;
  /** Changes when the board has. */
  version: string;
  ask(question: Question): void;
  tell(notice: Notice): void;
  /** Makes a request that changes something, and shows what it says or why it failed. Ignored while `isBusy`. */
  send(request: () => Promise<Notice | undefined>): void;
  isBusy: boolean;
}

export const ShellContext = createContext<Shell | undefined>(undefined);

export function useShell(): Shell {
  return useContext(ShellContext) as Shell;
}

function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("textarea, select, input:not([type=radio])");
}

/** Single keys, which do nothing while the person types or a dialog is open. Only `j` and `k` repeat when held. */
export function useKeys(bindings: Record<string, (() => void) | undefined>, isLive = (): boolean => true): void {
  const latest = useRef({ bindings, isLive });
  latest.current = { bindings, isLive };
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
      const isChord = event.ctrlKey || event.metaKey;
      if (isTyping(event.target) && !isChord) {
        if (event.key === "Escape") (event.target as HTMLElement).blur();
        return;
      }
      const action = latest.current.bindings[isChord ? `Ctrl+${event.key}` : event.key];
      if (!action || !latest.current.isLive()) return;
      event.preventDefault();
      if (!event.repeat || event.key === "j" || event.key === "k") action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
