import type { Host } from "../system/host.ts";

export type Colours = ReturnType<typeof import("picocolors").createColors>;

const PROGRESS_DELAY_MS = 300;
const PROGRESS_INTERVAL_MS = 100;

/** Colour only on a terminal, and never under `NO_COLOR`. */
export async function coloursFor(host: Host, stream: "stdout" | "stderr"): Promise<Colours> {
  const { createColors } = (await import("picocolors")).default;
  return createColors(!host.env.NO_COLOR && host.env.TERM !== "dumb" && host.isTerminal(stream));
}

export interface Progress {
  /** Cheap enough to call for every item. */
  update(done: number, total?: number): void;
  finish(): void;
}

/** One line on stderr that rewrites itself. It appears only on a terminal, and only once the work proves slow. */
export function startProgress(host: Host, label: string): Progress {
  let nextAt = performance.now() + PROGRESS_DELAY_MS;
  let shown = false;
  return {
    update(done, total) {
      if (performance.now() < nextAt) return;
      nextAt = performance.now() + PROGRESS_INTERVAL_MS;
      if (!host.isTerminal("stderr")) return;
      shown = true;
      host.stderr(`\r\x1b[K${label} ${done}${total === undefined ? "" : `/${total}`}`);
    },
    finish() {
      if (shown) host.stderr("\r\x1b[K");
    },
  };
}

/** Yields each item, and shows how many are done. */
export function* withProgress<T>(items: readonly T[], label: string, host: Host): Generator<T> {
  const progress = startProgress(host, label);
  try {
    for (const [done, item] of items.entries()) {
      progress.update(done, items.length);
      yield item;
    }
  } finally {
    progress.finish();
  }
}

const EXCERPT_COLUMNS = 120;

/** Two lines: a numbered line of a file, and carets under a part of it. */
export function underlinedExcerpt(
  lineText: string,
  span: { line: number; column: number; length: number },
  paint: (text: string) => string,
): string {
  const from = Math.max(0, span.column - EXCERPT_COLUMNS / 2);
  const excerpt = lineText.slice(from, from + EXCERPT_COLUMNS).replace(/\p{Cc}/gu, " ");
  const start = span.column - 1 - from;
  const carets = "^".repeat(Math.max(1, Bun.stringWidth(excerpt.slice(start, start + span.length))));
  const gutter = " ".repeat(String(span.line).length);
  return `  ${span.line} | ${excerpt}\n  ${gutter} | ${" ".repeat(Bun.stringWidth(excerpt.slice(0, start)))}${paint(carets)}`;
}
