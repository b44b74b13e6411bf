// The one reader and writer of versioned JSON files. spec/formats.md lists them, and says what becomes of a bad one.
import type * as z from "zod/mini";
import { describeError, Failure } from "../system/failure.ts";
import { createFile, removeFile, type WriteOptions, writeFile } from "../system/writes.ts";
import { sha256 } from "../text/scalars.ts";
import type { Context } from "./context.ts";
import { readTextIfPresent } from "./text-files.ts";

type Test = (value: unknown) => boolean;

export const isText: Test = (value) => typeof value === "string";
export const isNumber: Test = (value) => typeof value === "number";
export const isTexts: Test = (value) => Array.isArray(value) && value.every(isText);
export const isMap = (value: unknown): value is Record<string, unknown> =>
  value instanceof Object && !Array.isArray(value);
export const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || value === null || test(value);

interface Format<T> {
  /** A number in the field `version`, or else what the field `schema` holds. */
  version: number | { schema: number | string };
  /** The first files of this kind stated no version. */
  mayLackVersion?: true;
  /** A zod schema. Hooks, `render`, `checkpoint` and `suggest` cannot afford zod, so theirs test each field. */
  shape: z.ZodMiniType<T> | { [Field in keyof T]?: Test };
  /** What to do about a damaged file. Without it, the file can be rebuilt, and is, quietly. */
  remedy?: string;
  maxBytes?: number;
  /** For files that people read. */
  indent?: 2;
}

const NEWER = "newer-format";

function numberOf(version: unknown): number {
  return Number(/(?<=^|[./]v)\d+$/.exec(String(version))?.[0]);
}

export class StoredJson<T extends object> {
  private readonly stamp: [field: string, version: number | string];

  constructor(private readonly format: Format<T>) {
    const { version } = format;
    this.stamp = typeof version === "number" ? ["version", version] : ["schema", version.schema];
  }

  /** Throws for a text that is damaged or from a newer Perseus. */
  parse(text: string, file: string): T {
    const { shape, remedy, mayLackVersion } = this.format;
    const damaged = (cause: string, line?: number): Failure =>
      new Failure(`it is damaged: ${cause}`, { place: { file, line }, hint: remedy });
    let record: unknown;
    try {
      record = JSON.parse(text);
    } catch {
      // This reader allows what a hand edit adds, and names the line of any other slip.
      const { parseJson } = require("../text/exact-json.ts") as typeof import("../text/exact-json.ts");
      try {
        record = parseJson(text, file, "rounded");
      } catch (error) {
        throw damaged("it is not JSON", (error as Failure).details.place?.line);
      }
    }
    if (!isMap(record)) throw damaged("it is not a JSON object");
    const [field, version] = this.stamp;
    const { [field]: found = mayLackVersion && version, ...fields } = record;
    if (found !== version) {
      if (!(numberOf(found) > numberOf(version))) throw damaged(`\`${field}\` must be ${version}`);
      const message = `it is in format ${numberOf(found)}, from a newer Perseus`;
      throw new Failure(message, { place: { file }, hint: "Upgrade Perseus.", code: NEWER });
    }
    const value = field === "schema" ? record : fields;
    if ("safeParse" in shape) {
      const { checkShape, describeProblem } = require("./schema-problems.ts") as typeof import("./schema-problems.ts");
      const [problem] = checkShape(shape, value).problems ?? [];
      if (problem) throw damaged(describeProblem(problem));
    } else {
      for (const [name, test] of Object.entries<Test | undefined>(shape))
        if (!test?.(value[name])) throw damaged(`\`${name}\` is missing or wrong`);
    }
    return value as T;
  }

  /**
   * Undefined for a missing file, and for a bad one that can be rebuilt. Any other bad one is a failure, but a caller
   * that can go on without a damaged one passes `warner`.
   */
  read(path: string, warner?: Pick<Context, "warn">): T | undefined {
    try {
      const text = readTextIfPresent(path, this.format.maxBytes);
      return text === undefined ? undefined : this.parse(text, path);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (!this.format.remedy) return undefined;
      if (!warner || error.details.code === NEWER) throw error;
      warner.warn(`skipped ${describeError(error)}`);
      return undefined;
    }
  }

  /** Call before a file is replaced or removed. A newer one is refused, and a damaged one is copied: to this path. */
  keepIfBad(path: string): string | undefined {
    const text = this.format.remedy ? readTextIfPresent(path, this.format.maxBytes) : undefined;
    if (text === undefined) return undefined;
    try {
      this.parse(text, path);
      return undefined;
    } catch (error) {
      if (!(error instanceof Failure) || error.details.code === NEWER) throw error;
      const copy = `${path}.damaged-${sha256(text).slice(0, 8)}`;
      createFile(copy, text, { private: true });
      return copy;
    }
  }

  text(value: T): string {
    return `${JSON.stringify({ [this.stamp[0]]: this.stamp[1], ...value }, null, this.format.indent)}\n`;
  }

  /** For its owner alone, and flushed to the disk only when it cannot be rebuilt. */
  write(path: string, value: T, options?: WriteOptions): void {
    this.keepIfBad(path);
    writeFile(path, this.text(value), { private: true, disposable: !this.format.remedy, ...options });
  }

  remove(path: string): void {
    this.keepIfBad(path);
    removeFile(path);
  }
}
