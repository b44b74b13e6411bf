import { Failure } from "../../system/failure.ts";
import { formatFrontmatter, parseFrontmatter } from "../../text/frontmatter.ts";
import { type JsonMap, withScalars } from "../../text/key-path.ts";

// The two shapes of a generated file. Each is parsed again, and refused unless it reads back as meant.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a TOML literal cannot hold these
const NOT_LITERAL = /'''|[\x00-\x08\x0b-\x1f\x7f]/;

function verified(write: () => string, readsBack: (text: string) => boolean, source: string): string {
  try {
    const text = write();
    if (readsBack(text)) return text;
  } catch {
    // Reported below, against the source.
  }
  throw new Failure("its translation does not read back as written", {
    place: { file: source, line: 1 },
    hint: "Use only text, numbers, lists and maps in its front matter.",
  });
}

/** By their fields, since many targets get the same ones. */
const verifiedHeads = new Map<string, string>();

function verifiedHead(fields: JsonMap, source: string): string {
  const asText = withScalars(fields, (scalar) => String(scalar).toWellFormed());
  const write = (): string => formatFrontmatter(fields, "\n");
  return verified(write, (text) => Bun.deepEquals(parseFrontmatter(text, source).fields, asText), source);
}

export function markdownDocument(fields: JsonMap, body: string, source: string): string {
  if (Object.keys(fields).length === 0 && !body.trimStart().startsWith("---")) return body;
  return verifiedHeads.getOrInsertComputed(JSON.stringify(fields), () => verifiedHead(fields, source)) + body;
}

export function tomlDocument(fields: JsonMap, bodyKey: string, body: string, source: string): string {
  const meant = withScalars({ ...fields, [bodyKey]: body }, (scalar) =>
    typeof scalar === "string" ? scalar.toWellFormed() : scalar,
  ) as JsonMap;
  const write = (): string => {
    const text = String(Bun.TOML.stringify(meant));
    if (NOT_LITERAL.test(body) || !body.endsWith("\n")) return text;
    // A body on many lines can be read and reviewed.
    const oneLine = String(Bun.TOML.stringify({ [bodyKey]: meant[bodyKey] }));
    return text.replace(oneLine, () => `${oneLine.split(" = ", 1)[0]} = '''\n${meant[bodyKey]}'''\n`);
  };
  return verified(write, (text) => Bun.deepEquals(Bun.TOML.parse(text), meant), source);
}
