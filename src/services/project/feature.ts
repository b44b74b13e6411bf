import { directive, type Feature } from "../../core/definitions.ts";

export const projectDirective = directive({
  name: "project",
  summary: "Languages, package manager, required versions, workspaces, and the build, test and lint commands",
  details:
    "Read from package.json, pyproject.toml, Cargo.toml, go.mod, the Makefile and the justfile, and from the lock files and tool settings beside them. Nothing is run. A command is shown only when the project defines it, configures its tool or depends on it. At most 3 commands of a kind and 8 workspaces are listed. A manifest that is broken or over 1 MiB is named in a warning, and the rest still shows.",
  example: "@project",
  params: {
    path: { type: "string", positional: true, summary: "The project's folder; by default the workspace" },
  },
  effects: ["read"],
  personal: false,
  cacheable: true,
  resources: ({ path }) => [{ kind: "directory", value: path ?? "." }],
  tool: { params: [] },
}).loads(async () => (await import("./directives.ts")).project);

export const project: Feature = { title: "Project", directives: [projectDirective] };
