const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** A number that keeps its spelling, so that `1.10` and integers beyond 2^53 come out as they went in. */
export class WrittenNumber {
  constructor(
    readonly text: string,
    readonly value: number = Number(text),
  ) {}

  toJSON(): unknown {
    const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };
    return JSON_NUMBER.test(this.text) ? rawJSON(this.text) : this.text;
  }
}

export function isDataMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof WrittenNumber);
}
