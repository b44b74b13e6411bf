import { directive, type Feature, type Resource } from "../../core/definitions.ts";
import { FILES } from "./settings.ts";

function named(values: Partial<Record<Resource["kind"], string>>): Resource[] {
  return Object.entries(values).flatMap(([kind, value]) => (value === undefined ? [] : [{ kind, value } as Resource]));
}

const SCHEMA = { type: "string", summary: "A schema that the value must fit" } as const;

const LISTING = {
  match: { type: "string", summary: "Only files whose name fits this glob; one with a `/` is set against the path" },
  exclude: { type: "string", summary: "Leave out files and folders that fit this glob" },
  limit: { type: "integer", default: 200, min: 1, max: 10_000, summary: "The most entries to show" },
  gitignore: { type: "boolean", default: true, summary: "Leave out what git ignores" },
  personal: {
    type: "boolean",
    summary: "Keep it out of committed files, so that they do not change as files come and go",
  },
} as const;

export const readDirective = directive({
  name: "read",
  aliases: ["r"],
  summary: "A whole file in a fence, or one value from a JSON, YAML, TOML or `.env` file",
  details: [
    "Scalars come out as written, and maps and lists as JSON. A value under a secret-like name is masked.",
    "The file's name picks the parser. An unknown kind is tried as JSON, then YAML, and with `key=` it is read as a `.env` file. In `path=`, `items.0` and `items[0]` pick from a list, `items.-1` is its last element, and a key that holds dots needs no escape.",
    "JSON may have comments and trailing commas. Of several YAML documents, the first that has the path answers, unless a leading number picks one, as in `1.kind`. TOML dates keep their offset. A `.env` file may use `export`, quotes, values over several lines and trailing comments; its last assignment wins, and `$NAME` is not expanded.",
  ].join("\n\n"),
  example: '@read package.json path="version"',
  params: {
    file: { type: "string", positional: true, required: true, summary: "The file" },
    path: { type: "string", summary: "Keys and list positions joined by dots, as in `services.0.port`" },
    key: { type: "string", summary: "A name in a file of `NAME=value` lines" },
    fallback: { type: "string", summary: "Text to show when the file or value cannot be read" },
    schema: SCHEMA,
  },
  inline: "quoted",
  effects: ["read"],
  personal: false,
  cacheable: true,
  resources: ({ file, path, key, schema }) => named({ file, path, key, schema }),
  tool: { params: ["file", "path", "key"], rename: { file: "path", path: "field" } },
}).loads(async () => (await import("./directives.ts")).read);

export const envDirective = directive({
  name: "env",
  summary: "An environment variable",
  details: "An empty variable counts as set. One whose name suggests a secret, or fits `env.deny_list`, is refused.",
  example: '@env STAGE fallback="dev"',
  params: {
    name: { type: "string", positional: true, required: true, aliases: ["var"], summary: "The variable" },
    required: { type: "boolean", summary: "Warn when it is unset, even with a fallback" },
    fallback: { type: "string", summary: "Text to show when it is unset" },
    schema: SCHEMA,
  },
  inline: "quoted",
  effects: [],
  personal: true,
  resources: ({ name, schema }) => named({ env: name, schema }),
  tool: { params: ["name"], rename: { name: "var" } },
}).loads(async () => (await import("./directives.ts")).env);

export const includeDirective = directive({
  name: "include",
  summary: "Another file: markdown as it is, a Perseus source rendered, anything else in a fence",
  details: [
    "A file in `render.host_loaded_paths`, or the render's own output, gives a pointer instead of a copy.",
    "A source is rendered first. Then `since=` applies, then `last=`, then the size limit, and a code fence that is left open is closed. Unlike other directives, it refuses an unknown option.",
    "`since=` compares whole days. It reads `2026-05-18`, `2026/05/18`, `2026.05.18`, `May 18, 2026` and `18 May 2026` in `#` headings outside fences. Text above the first dated heading stays, and an undated heading goes with the section above it.",
  ].join("\n\n"),
  example: "@include CHANGELOG.md since=14d last=40",
  params: {
    file: { type: "string", positional: true, required: true, aliases: ["path"], summary: "The file" },
    last: { type: "integer", min: 0, summary: "Only this many final lines" },
    since: { type: "string", summary: "Only sections whose heading has a date this recent: `24h`, `14d` or `2w`" },
    mode: {
      type: "string",
      choices: ["inline", "reference"],
      default: "inline",
      summary: "`reference` gives a one-line pointer",
    },
  },
  effects: ["read"],
  personal: ({ since }) => since !== undefined,
  cacheable: true,
  strictOptions: true,
  nests: true,
  resources: ({ file }) => named({ file }),
  tool: { params: ["file", "last", "since"], rename: { file: "path" } },
}).loads(async () => (await import("./directives.ts")).include);

export const listDirective = directive({
  name: "list",
  summary: "A folder's entries as bullets, or a list or map from a JSON, YAML or TOML file as bullets or a table",
  details: "A folder is listed by the rules of `@tree`, and a file is read by those of `@read`.",
  example: '@list package.json path="scripts" columns="key:Script,value:Command"',
  params: {
    target: { type: "string", positional: true, summary: "The folder or file" },
    type: { type: "string", choices: ["all", "files", "dirs"], default: "all", summary: "Which entries of a folder" },
    depth: { type: "integer", default: 1, min: 1, max: 64, summary: "How many levels of a folder" },
    sort: {
      type: "string",
      choices: ["name", "modified", "size"],
      default: "name",
      summary: "The order in a folder: by name, newest first or largest first",
    },
    ...LISTING,
    path: { type: "string", summary: "Where the list or map is in the file" },
    as: { type: "string", choices: ["list", "table"], summary: "Bullets or a table; `columns=` implies a table" },
    columns: { type: "string", summary: "The table's columns, as `key:Label,key:Label`" },
  },
  effects: ["read"],
  personal: ({ personal, gitignore, sort }) => personal || !gitignore || sort === "modified",
  cacheable: true,
  resources: ({ target, path }) =>
    target !== undefined && (path !== undefined || /\.(?:jsonc?|ya?ml|toml)$/i.test(target))
      ? named({ file: target, path })
      : named({ directory: target ?? path ?? "." }),
  tool: { params: ["target", "limit", "sort"], rename: { target: "path", path: "field" } },
}).loads(async () => (await import("./directives.ts")).list);

export const treeDirective = directive({
  name: "tree",
  summary: "A folder as an indented tree",
  details: [
    "Past `limit=`, the deepest levels are cut first, evenly across folders, and each cut is counted.",
    "Folders come first, then names without regard to case. Links are listed and never followed. `.git` and the render's own outputs never appear.",
    "It honours every `.gitignore` from the repository's top down, `.git/info/exclude` and your global ignore file, with regard to case on every system. A tracked file is listed whatever they say, though not from a split index, and so is an ignored folder that you name. In a file that git would commit, it shows only what git tracks and does not enter submodules.",
  ].join("\n\n"),
  example: '@tree src depth=2 exclude="*.test.ts"',
  params: {
    folder: { type: "string", positional: true, default: ".", aliases: ["path"], summary: "The folder" },
    depth: { type: "integer", default: 3, min: 1, max: 64, summary: "How many levels" },
    ...LISTING,
  },
  effects: ["read"],
  personal: ({ personal, gitignore }) => personal || !gitignore,
  cacheable: true,
  resources: ({ folder }) => named({ directory: folder }),
  tool: { params: ["folder", "depth"], rename: { folder: "path" } },
}).loads(async () => (await import("./directives.ts")).tree);

export const dateDirective = directive({
  name: "date",
  summary: "The local date and time",
  details: "The tokens are `YYYY MM DD HH mm ss z` and `%Y %m %d %H %M %S %Z %%`. Letters in other words stay.",
  example: '@date format="YYYY-MM-DD"',
  params: {
    format: { type: "string", default: "YYYY-MM-DD HH:mm z", summary: "How to write it" },
    offset: { type: "string", summary: "A shift, such as `-7d`, `+2h`, `30m` or `1w`" },
    "days-ago": { type: "integer", summary: "A shift back by whole days" },
  },
  inline: "anywhere",
  effects: [],
  personal: true,
  tool: { params: ["format"] },
}).loads(async () => (await import("./directives.ts")).date);

export const files: Feature = {
  title: "Files",
  directives: [readDirective, envDirective, includeDirective, listDirective, treeDirective, dateDirective],
  settings: Object.values(FILES),
};
