const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/**
 * Resolves at the first SIGINT or SIGTERM, for a command that runs until it is stopped. Call it before announcing
 * that the command is ready. A second signal ends the process at once, also as PID 1, which has no default action.
 */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    let isStopping = false;
    for (const signal of STOP_SIGNALS) {
      process.on(signal, () => {
        if (isStopping) process.exit(signal === "SIGINT" ? 130 : 143);
        isStopping = true;
        resolve();
      });
    }
  });
}
