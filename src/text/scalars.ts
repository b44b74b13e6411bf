const TRUE_WORDS = new Set(["true", "yes", "y", "on", "1"]);
const FALSE_WORDS = new Set(["false", "no", "n", "off", "0"]);

/** Undefined for any other word, so that a typo never opens a gate. */
export function parseBoolean(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  return TRUE_WORDS.has(word) ? true : FALSE_WORDS.has(word) ? false : undefined;
}

/** Decimal notation only; `_` may group digits, as in YAML 1.1. */
export function parseNumber(text: string): number | undefined {
  const digits = text.trim().replaceAll("_", "");
  const value = digits === "" || /[xob]/i.test(digits) ? Number.NaN : Number(digits);
  return Number.isFinite(value) ? value : undefined;
}

export function sha256(content: string | Uint8Array): string {
  return Bun.SHA256.hash(content, "hex");
}

export function randomHex(bytes: number): string {
  return crypto.getRandomValues(new Uint8Array(bytes)).toHex();
}

/** Never negative zero. */
export function rounded(value: number, decimals: number = 3): number {
  return Number(value.toFixed(decimals)) + 0;
}
