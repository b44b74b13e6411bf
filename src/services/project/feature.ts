import { directive, type Feature } from "../../core/definitions.ts";

export const projectDirective = directive({
  name: "project",
  summary: "Languages, package manager, required versions, and the commands that set up, build, test and lint",
  details:
    "Languages come from the tracked source, the main one first. For each job, from set-up to the all-in-one check, it gives what GitHub Actions or GitLab CI runs, then the project's own scripts and tasks, then the usual command of its tools, and says where each was found. Nothing is run, and a command that deploys, publishes or needs a secret is left out. One that CI never runs without a secret needs it, unless the secret is for a report, a cache or a registry. It knows npm, pnpm, Yarn, Bun, Deno, Python, Cargo, Go, Ruby, Gradle, Maven, .NET, PHP, CMake and its presets, Meson, Bazel, Zig, Elixir, Swift and Dart, and the tasks of Make, just, Task, mise, Rake, tox and nox. Packages that the top's commands do not cover are described too. A broken file is named in a warning, and the rest still shows.",
  example: "@project",
  params: {
    path: { type: "string", positional: true, summary: "The project's folder; by default the workspace" },
    layout: {
      type: "boolean",
      summary: "List the packages or main folders instead, with the purpose that a manifest or README states",
    },
  },
  effects: ["read"],
  personal: false,
  cacheable: true,
  resources: ({ path }) => [{ kind: "directory", value: path ?? "." }],
  tool: { params: [] },
}).loads(async () => (await import("./directives.ts")).project);

export const project: Feature = { title: "Project", directives: [projectDirective] };
