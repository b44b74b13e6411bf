import { useRef, useState } from "preact/hooks";
import type { Notice, Shell } from "./shell.ts";

/** Longer than a double press or tap, whose second half would land on whatever takes the decided card's place. */
const SETTLE_MS = 600;

/** Sends one decision at a time, and takes no other until the page has been still for a moment. */
export function useSender(
  tell: (notice: Notice | undefined) => void,
  refresh: () => void,
): Pick<Shell, "send" | "isBusy"> & { isSending: boolean } {
  const [phase, setPhase] = useState<"idle" | "sending" | "settling">("idle");
  // State changes only at the next render, and a second press can come sooner.
  const isTaken = useRef(false);
  const send: Shell["send"] = async (request) => {
    if (isTaken.current) return;
    isTaken.current = true;
    setPhase("sending");
    tell(undefined);
    tell(await request().catch((failure: Error) => ({ text: failure.message, isError: true })));
    setPhase("settling");
    refresh();
    setTimeout(() => {
      isTaken.current = false;
      setPhase("idle");
    }, SETTLE_MS);
  };
  return { send, isBusy: phase !== "idle", isSending: phase === "sending" };
}
