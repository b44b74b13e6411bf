import { Failure } from "../../system/failure.ts";

const MAX_GLOBS = 1000;
const INNERMOST_CHOICE = /\{([^{}]*,[^{}]*)\}/;

/** `*.{ts,tsx}` as `*.ts` and `*.tsx`, for readers that split a list at every comma. */
export function withoutBraces(globs: readonly string[], file: string): string[] {
  let expanded = [...globs];
  while (expanded.some((glob) => INNERMOST_CHOICE.test(glob))) {
    const next = expanded.flatMap((glob) => {
      const choices = INNERMOST_CHOICE.exec(glob)?.[1]?.split(",");
      return choices?.map((choice) => glob.replace(INNERMOST_CHOICE, () => choice.trim())) ?? glob;
    });
    expanded = [...new Set(next)];
    if (expanded.length > MAX_GLOBS) {
      throw new Failure(`its braces spell over ${MAX_GLOBS} globs`, { place: { file }, hint: "Use `*` for some." });
    }
  }
  return expanded;
}
