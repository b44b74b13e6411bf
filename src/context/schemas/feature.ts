import { command, directive, type Feature } from "../../core/definitions.ts";

const SCHEMA = {
  type: "string",
  required: true,
  label: "NAME",
  summary: "A name in `.perseus/schemas/`, or a path",
} as const;

export const validateDirective = directive({
  name: "validate",
  summary: "Renders its body and shows it only if it fits a schema; otherwise a warning lists the errors",
  details:
    "The rendered body is read as YAML or JSON, less one code fence around it. It also fails when a directive inside it does.",
  example: '@validate schema="service"\n@read service.yaml\n@end',
  params: { schema: SCHEMA },
  form: "container",
  effects: ["read"],
  personal: false,
  resources: ({ schema }) => [{ kind: "schema", value: schema }],
}).loads(async () => (await import("./directives.ts")).validate);

export const validateCommand = command({
  name: "validate",
  summary: "Check a YAML, JSON or TOML file against a schema",
  details:
    "Exits 0 when it fits, 1 when it does not, and 2 when the schema or the input cannot be read or parsed. `--json` gives `{ok, schema, input, errors}`, and `error` on exit 2.",
  example: "perseus validate --schema service service.yaml",
  params: {
    file: { type: "string", positional: true, default: "-", summary: "The file, or `-` for standard input" },
    schema: SCHEMA,
  },
}).loads(async () => (await import("./commands.ts")).validate);

export const schemas: Feature = { title: "Context", commands: [validateCommand], directives: [validateDirective] };
