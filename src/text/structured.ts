import { Failure } from "../system/failure.ts";
import { parseDotenv } from "./dotenv.ts";
import { parseJson } from "./exact-json.ts";
import { parseToml } from "./exact-toml.ts";
import { isDataMap, WrittenNumber } from "./written-number.ts";
import { mendSpacing, parseYaml, parseYamlDocument, valueOfDocument, type YamlOrigin, yamlLibrary } from "./yaml.ts";

export type DataFormat = "json" | "yaml" | "toml" | "dotenv";

const MAX_PATH_PARTS = 32;
/** At its limit, each takes about `SLOWEST_PARSE_MS` and up to half a gigabyte. */
const MAX_ENTRIES: Record<DataFormat, number> = { json: 2_000_000, toml: 750_000, dotenv: 750_000, yaml: 250_000 };
const SLOWEST_PARSE_MS = 2500;

/** `quick` is right about structure and text only. `exact` also types booleans and gives each number as written. */
export type Precision = "quick" | "exact";

export interface Found {
  value: unknown;
  /** The name that the value is under, list positions aside. */
  key: string;
}

export function formatOfFile(file: string): DataFormat | undefined {
  const extension = file.slice(file.lastIndexOf(".") + 1).toLowerCase();
  if (extension === "json" || extension === "jsonc") return "json";
  if (extension === "yaml" || extension === "yml") return "yaml";
  if (extension === "toml" || /(?:^|[\\/])(?:(?:cargo|poetry|uv)\.lock|pipfile)$/i.test(file)) return "toml";
  return /\.env(?:\.[\w.-]+)?$/i.test(file) ? "dotenv" : undefined;
}

function exactYaml(text: string, origin: YamlOrigin): unknown {
  const document = parseYamlDocument(mendSpacing(text), origin, "typed");
  yamlLibrary().visit(document, {
    Scalar(role, node) {
      const { value, source = String(value) } = node;
      if (typeof value === "string" || typeof value === "symbol") return;
      if (role === "key" || (typeof value === "object" && value !== null)) node.value = source;
      else if (typeof value === "number") node.value = new WrittenNumber(source, value);
    },
  });
  return valueOfDocument(document, origin) ?? null;
}

function yamlDocuments(text: string, file: string, precision: Precision): unknown[] {
  const parse = precision === "exact" ? exactYaml : parseYaml;
  if (!text.includes("---")) return [parse(text, { file })];
  const documents: unknown[] = [];
  let firstLine = 1;
  for (const part of text.split(/^(?=---(?:\s|$))/m)) {
    const body = part.replace(/^---[ \t]*(?:#.*)?(?=\n|$)/, "");
    if (/^[ \t]*[^\s#%]/m.test(body)) documents.push(parse(body, { file, firstLine }));
    firstLine += part.split("\n").length - 1;
  }
  return documents;
}

function mayBeJson(text: string, format: DataFormat | undefined): boolean {
  return format === "json" || (format === undefined && /^\s*[[{/]/.test(text));
}

/** About how long parsing takes at worst. It cannot be interrupted, so data with too many entries is refused. */
export function parsingMs(text: string, file: string, format: DataFormat | undefined = formatOfFile(file)): number {
  const isJson = mayBeJson(text, format);
  const [limit, marks] = isJson ? [MAX_ENTRIES.json, /[,[{]/g] : [MAX_ENTRIES[format ?? "yaml"], /[\n,[{]/g];
  let count = 0;
  while (count <= limit && marks.test(text)) count++;
  if (count <= limit) return (count / limit) * SLOWEST_PARSE_MS;
  throw new Failure(`the data is over the limit of ${limit} ${isJson ? "" : "lines, "}commas and brackets`, {
    place: { file },
    hint: "Split it, or take the value with `@query`.",
  });
}

function documentsOf(text: string, file: string, precision: Precision, format = formatOfFile(file)): unknown[] {
  if (text.length > MAX_ENTRIES.yaml) parsingMs(text, file, format);
  if (format === "toml") return [parseToml(text, file)];
  if (format === "dotenv") return [Object.fromEntries(parseDotenv(text))];
  if (mayBeJson(text, format)) {
    try {
      return [parseJson(text, file, precision === "exact" ? "written" : "rounded")];
    } catch (error) {
      if (format === "json") throw error;
    }
  }
  return yamlDocuments(text, file, precision);
}

/** The data in a file, by its name; an unknown kind is tried as JSON, then YAML. Several documents make a list. */
export function parseData(text: string, file: string, precision: Precision = "exact"): unknown {
  const documents = documentsOf(text, file, precision);
  return documents.length > 1 ? documents : (documents[0] ?? null);
}

function descend(value: unknown, parts: readonly string[], key: string): Found | undefined {
  const [first] = parts;
  if (first === undefined) return { value, key };
  if (Array.isArray(value)) {
    const item = /^-?\d+$/.test(first) ? value.at(Number(first)) : undefined;
    return item === undefined ? undefined : descend(item, parts.slice(1), key);
  }
  // A key may itself hold dots, as `socket.io` does.
  for (let count = 1; isDataMap(value) && count <= parts.length; count++) {
    const name = parts.slice(0, count).join(".");
    const found = Object.hasOwn(value, name) ? descend(value[name], parts.slice(count), name) : undefined;
    if (found) return found;
  }
  return undefined;
}

function firstAt(documents: readonly unknown[], path: string): Found | undefined {
  const spellings = path.includes("[") ? [path, path.replace(/\[(-?\d+)\]/g, ".$1").replace(/^\./, "")] : [path];
  for (const parts of spellings.map((spelling) => spelling.split("."))) {
    if (parts.length > MAX_PATH_PARTS) {
      throw new Failure(`the path has more than ${MAX_PATH_PARTS} parts`, { hint: "Check `path=`." });
    }
    for (const root of documents.length > 1 ? [...documents, documents] : documents) {
      const found = descend(root, parts, "");
      if (found) return found;
    }
  }
  return undefined;
}

/** The value at a dotted path, in the first document that has it. A leading number picks a document. */
export function findInData(
  text: string,
  file: string,
  path: string,
  precision: Precision,
  format?: DataFormat,
): Found | undefined {
  return firstAt(documentsOf(text, file, precision, format), path);
}
