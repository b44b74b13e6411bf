export type Json = string | number | boolean | null | Json[] | JsonMap;
export interface JsonMap {
  [key: string]: Json;
}

/** Keys of maps and indexes of lists, from the top of a document. */
export type KeyPath = readonly (string | number)[];

export function isJsonMap(value: Json | undefined): value is JsonMap {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(data: Json | undefined, path: KeyPath): Json | undefined {
  return path.reduce((value: Json | undefined, step) => {
    if (typeof step === "number") return Array.isArray(value) ? value[step] : undefined;
    return isJsonMap(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, data);
}

/** `value` inside the maps and lists that `path` names. */
export function nestedIn(path: KeyPath, value: Json): Json {
  return path.reduceRight((inner: Json, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);
}

/** A copy with `value` at `path`, or with nothing there. */
export function withValue(data: Json | undefined, [step, ...rest]: KeyPath, value: Json | undefined): Json {
  if (step === undefined) return value ?? null;
  const inner = rest.length === 0 ? value : withValue(valueAt(data, [step]), rest, value);
  if (typeof step === "number") {
    return (Array.isArray(data) ? data : []).toSpliced(step, 1, ...(inner === undefined ? [] : [inner]));
  }
  const { [step]: _, ...others } = isJsonMap(data) ? data : {};
  return inner === undefined ? others : { ...others, [step]: inner };
}

/** A copy with each text, number and boolean changed. */
export function withScalars(value: Json, change: (scalar: string | number | boolean) => Json): Json {
  if (value === null) return null;
  if (typeof value !== "object") return change(value);
  if (Array.isArray(value)) return value.map((item) => withScalars(item, change));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withScalars(item, change)]));
}
