import { Failure } from "../system/failure.ts";

export const MAX_RESOLVED_BYTES: number = 64 * 1024 * 1024;
const COMPUTING_TIMEOUT_MS = 60_000;
const MAX_HELD_BYTES = 512 * 1024 * 1024;
/** How much the process may grow before what earlier directives left behind is collected. */
const COLLECT_AFTER_BYTES = 128 * 1024 * 1024;
/** Most renders end sooner, and never look at memory. */
const MS_BETWEEN_LOOKS = 50;

/**
 * Runs a render's quick directives one after another, and refuses the rest once they have taken too much time or
 * memory. Started together, each would have read its file before the first result could be counted.
 */
export class Turns {
  private queue: Promise<void> = Promise.resolve();
  private resolvedLength = 0;
  private spentMs = 0;
  private lookedAtMs = 0;
  private sizeAfterCollecting = 0;
  private holdsTooMuch = false;

  /** A turn also ends when its work starts to wait, as an include does for the directives inside it. */
  async take<T extends { text: string }>(work: () => Promise<T>): Promise<T> {
    const earlier = this.queue;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.queue = promise;
    await earlier;
    const startedAt = performance.now();
    let isOver = false;
    const end = (): void => {
      if (!isOver) this.spentMs += performance.now() - startedAt;
      isOver = true;
      resolve();
    };
    const whenWaiting = setImmediate(end);
    try {
      const limit = this.passedLimit();
      if (limit)
        throw new Failure(`the render is past its limit of ${limit}`, { hint: "Read fewer or smaller files." });
      const result = await work();
      this.resolvedLength += result.text.length;
      return result;
    } finally {
      clearImmediate(whenWaiting);
      end();
    }
  }

  private lookAtMemory(): void {
    this.lookedAtMs = this.spentMs;
    if (process.memoryUsage.rss() < this.sizeAfterCollecting + COLLECT_AFTER_BYTES) return;
    Bun.gc(true);
    const { heapUsed, rss } = process.memoryUsage();
    this.sizeAfterCollecting = Math.min(rss, heapUsed + COLLECT_AFTER_BYTES);
    this.holdsTooMuch = heapUsed > MAX_HELD_BYTES;
  }

  private passedLimit(): string | undefined {
    if (this.resolvedLength > MAX_RESOLVED_BYTES) return `${MAX_RESOLVED_BYTES} bytes of results`;
    if (this.spentMs > COMPUTING_TIMEOUT_MS) return `${COMPUTING_TIMEOUT_MS / 1000} s of work`;
    if (!this.holdsTooMuch && this.spentMs - this.lookedAtMs > MS_BETWEEN_LOOKS) this.lookAtMemory();
    return this.holdsTooMuch ? `${MAX_HELD_BYTES} bytes of memory` : undefined;
  }
}
