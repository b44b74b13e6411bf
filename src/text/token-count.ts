function isLower(code: number): boolean {
  return code >= 97 && code <= 122;
}

function wideCost(code: number): number {
  if (code < 0x530) return 1;
  if (code >= 0xd800 && code <= 0xdfff) return 2;
  const isCommon = (code >= 0x3000 && code <= 0x30ff) || (code >= 0x4e00 && code <= 0x9fff) || code < 0x800;
  return isCommon ? 2 : 3;
}

/** Walks the text until it would cost more than `limit`. */
function walk(text: string, limit: number): { tokens: number; length: number } {
  let tokens = 0;
  let letters = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    let cost = code < 128 ? 1 : wideCost(code);
    if (isLower(code)) cost = letters++ % 3 === 0 ? 1 : 0;
    else {
      // A capital starts a word, and a space joins the word after it.
      letters = code >= 65 && code <= 90 ? 1 : 0;
      if (code === 32 && isLower(text.charCodeAt(index + 1) | 32)) cost = 0;
    }
    if (tokens + cost > limit) return { tokens, length: index };
    tokens += cost;
  }
  return { tokens, length: text.length };
}

/**
 * A deliberately high guess at a model's token count: one for each three letters of a word, one for each capital,
 * digit or mark, two for a common CJK character, and one a byte for rarer scripts and emoji.
 */
export function estimateTokens(text: string): number {
  return walk(text, Number.POSITIVE_INFINITY).tokens;
}

/** The text, or as much of its start as fits in `limit` tokens with an ellipsis. */
export function cutToTokens(text: string, limit: number): string {
  if (walk(text, limit).length === text.length) return text;
  const start = text.slice(0, walk(text, limit - estimateTokens("…")).length);
  return `${start.replace(/[\ud800-\udbff]$/, "").trimEnd()}…`;
}

/** A likely count, for reports: the bound above runs to about twice what tokenizers give for English and code. */
export function likelyTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3.5);
}
