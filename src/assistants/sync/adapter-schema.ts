import * as z from "zod/mini";
import type { AdapterRules } from "../../services/assistants/adapter.ts";
import { Failure } from "../../system/failure.ts";
import { readConfig } from "../../text/config-edit.ts";

const text = z.string();
const texts = z.array(text);
const flag = z.boolean();
const map = z.record(text, z.unknown());
const some = (shape: z.core.$ZodLooseShape): z.ZodMiniType => z.partial(z.object(shape));
const all = (type: z.ZodMiniType, keys: string): Record<string, z.ZodMiniType> =>
  Object.fromEntries(keys.split(" ").map((key) => [key, type]));

// Unknown keys pass unread: Pantheon's files hold notes, and flags for its own tests.
const ADAPTER = some({
  ...all(text, "displayName outputDir fileExtension bodyKey deniedToolsKey mcpTool mcpAllTools contextFile"),
  ...all(text, "skillsOutputDir commandsOutputDir commandsExtension commandArguments"),
  ...all(text, "instructionsOutputDir instructionsExtension"),
  ...all(flag, "skipAgentSync skipFrontmatter ensureAgentTool deploySkills deployCommands deployInstructions"),
  ...all(
    texts,
    "excludeTools otherEditTools skillsAlsoRead instructionsAlsoRead commandsFrontmatterInclude commandsFrontmatterExclude",
  ),
  ...all(map, "addFields readOnlyFields commandsAddFields"),
  unquotedGlobs: flag,
  ignoresReadOnly: flag,
  acceptsToolPatterns: flag,
  toolSwitches: z.array(z.object({ serves: texts, off: map })),
  maxCharacters: z.number(),
  firstArgument: z.nullable(z.number()),
  agentsAs: z.enum(["skills", "context"]),
  commandsAs: z.enum(["skills"]),
  agentModeOverrides: z.record(text, text),
  toolMap: z.record(text, z.union([text, texts])),
  toolsFormat: z.enum(["list", "object", "permission", "deny"]),
  handoffStrategy: z.enum(["exclude", "include", "body-only", "native", "embed"]),
  frontmatter: some({
    ...all(texts, "include exclude"),
    transform: z.record(text, some({ strategy: text, rename: text, values: map, accept: texts })),
    addFields: map,
    skipFrontmatter: flag,
  }),
  bodyFilters: z.array(
    z.object({
      action: z.enum(["omit-section", "prepend", "append", "replace", "inject-routing"]),
      ...all(z.optional(text), "pattern content replacement"),
    }),
  ),
  instructionsFrontmatter: z.object({ always: map, globs: map, requested: z.optional(map) }),
  mcp: some({
    ...all(texts, "files key"),
    ...all(map, "entry remote"),
    ...all(text, "envKey headersKey variable"),
    otherKeys: z.record(text, text),
    byName: z.object(all(text, "env headers bearer")),
  }),
});

export function parseAdapter(source: string, file: string): AdapterRules {
  const result = ADAPTER.safeParse(readConfig(source, file));
  if (result.success) return result.data as AdapterRules;
  const issue = result.error.issues[0];
  const key = issue?.path.findLast((step) => typeof step === "string");
  const line =
    Math.max(
      source.split("\n").findIndex((each) => each.includes(`"${key}"`)),
      0,
    ) + 1;
  const wanted =
    issue?.code === "invalid_value"
      ? `one of ${issue.values.join(", ")}`
      : issue?.code === "invalid_type"
        ? `of type ${issue.expected}`
        : "text or a list";
  throw new Failure(`\`${issue?.path.join(".")}\` must be ${wanted}`, {
    place: { file, line },
    hint: "`perseus agents adapter NAME` writes a valid file to start from.",
  });
}
