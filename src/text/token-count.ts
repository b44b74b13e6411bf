/** About what tokenizers give for English and code. Hashes and rare scripts cost more. */
export const BYTES_PER_TOKEN = 3.5;

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** The text, or as much of its start as fits in `limit` tokens with an ellipsis. */
export function cutToTokens(text: string, limit: number): string {
  if (estimateTokens(text) <= limit) return text;
  const room = new Uint8Array(Math.max(0, limit * BYTES_PER_TOKEN - Buffer.byteLength("…")));
  return `${text.slice(0, new TextEncoder().encodeInto(text, room).read).trimEnd()}…`;
}
