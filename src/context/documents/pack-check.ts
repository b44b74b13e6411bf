import * as z from "zod/mini";
import { assistantName } from "../../core/assistant-files.ts";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { checkShape, describeProblem } from "../../core/schema-problems.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { parseNumber } from "../../text/scalars.ts";
import { lineFinder, textOf, type YamlMap } from "../../text/yaml.ts";
import {
  attempt,
  bytesIn,
  entriesOf,
  type Fault,
  flagIn,
  isPath,
  MAX_ENTRIES,
  openPack,
  PACK_VERSION,
  type PackRender,
  readRenders,
} from "./pack.ts";
import { DEFAULT_TRUST_PROFILE, PROFILE_OUTPUTS, TRUST_PROFILES } from "./profiles.ts";

interface PackSynthesis {
  name: string;
  question: string | null;
  sources: { path: string; exists: boolean }[];
  enabled: boolean;
}

/** As much of a pack as could be read, with all that is wrong in it. */
export interface Pack {
  version?: number;
  name?: string;
  profile?: string;
  trustProfile?: string;
  renders: PackRender[];
  synthesis: PackSynthesis[];
  errors: Failure[];
  warnings: Failure[];
}

const path = z.custom(isPath, "must be a path from the workspace");
const flag = z.nullish(z.custom((value) => flagIn(value) !== undefined, "must be true or false"));
const choice = (names: string[]) =>
  z.nullish(
    z.pipe(
      z.transform((name) => assistantName(String(name))),
      z.enum(names),
    ),
  );
const list = (entry: z.ZodMiniType) =>
  z.array(entry).check(z.maxLength(MAX_ENTRIES, `has over ${MAX_ENTRIES} entries`));
const anything = z.optional(z.unknown());

const RENDER = z.object({
  name: anything,
  source: path,
  output: path,
  assistant: anything,
  block: flag,
  budget: z.nullish(z.custom(bytesIn, "must be a whole number of bytes, such as 8000")),
});
const PACK = z.object({
  version: z.custom((value) => parseNumber(String(value)) === PACK_VERSION, `must be ${PACK_VERSION} for this release`),
  name: anything,
  profile: choice([...PROFILE_OUTPUTS.keys()]),
  trust_profile: choice(TRUST_PROFILES),
  renders: list(RENDER).check(z.minLength(1, "needs an entry with a `source` and an `output`")),
  synthesis: z.nullish(
    list(z.object({ sources: z.nullish(z.union([path, z.array(path)], "must be a list of paths")), enabled: flag })),
  ),
});

/** Other keys are the user's to add; only a likely slip for one of ours is pointed out. */
function slips(map: YamlMap, at: Fault["keys"], { shape }: z.ZodMiniObject): Fault[] {
  return Object.keys(map).flatMap((key) => {
    const near = key in shape ? undefined : nearMiss(key, Object.keys(shape));
    return near ? [{ keys: [...at, key], message: `unknown key \`${key}\``, hint: `Did you mean \`${near}\`?` }] : [];
  });
}

function readSynthesis(map: YamlMap, warnings: Fault[], ctx: Context): PackSynthesis[] {
  return entriesOf(map.synthesis).map(([at, entry]) => {
    const sources = [entry.sources]
      .flat()
      .filter(isPath)
      .map((path, index) => {
        const keys = ["synthesis", at, "sources", index];
        const real = attempt(warnings, keys, () => confinedPath(path, ctx.workspace, ctx));
        const found = real !== undefined && exists(real);
        if (real && !found)
          warnings.push({ keys, message: `the synthesis source ${path} is not found`, hint: "Check the path." });
        return { path, exists: found };
      });
    const name = textOf(entry.name) ?? `synthesis-${at + 1}`;
    return { name, question: textOf(entry.question) ?? null, sources, enabled: flagIn(entry.enabled) ?? false };
  });
}

const lineOf = ({ details }: Failure): number => details.place?.line ?? Number.MAX_SAFE_INTEGER;

/** Throws when the file cannot be read as a YAML map. Every other problem is in the result. */
export function readPack(path: string, ctx: Context): Pack {
  const { text, file, map } = openPack(path, ctx);
  let findLine: ReturnType<typeof lineFinder> | undefined;
  const placed = (faults: Fault[]): Failure[] =>
    faults.map(({ keys, message, hint }) => {
      findLine ??= lineFinder(text);
      return new Failure(message, { place: { file, line: findLine(keys) ?? 1 }, hint });
    });
  const errors = (checkShape(PACK, map).problems ?? []).map(
    (problem): Fault => ({ keys: problem.path, message: describeProblem(problem) }),
  );
  const warnings = [
    ...slips(map, [], PACK),
    ...entriesOf(map.renders).flatMap(([index, entry]) => slips(entry, ["renders", index], RENDER)),
  ];
  return {
    version: parseNumber(String(map.version)),
    name: textOf(map.name),
    profile: PACK.shape.profile.safeParse(map.profile).data ?? undefined,
    trustProfile: PACK.shape.trust_profile.safeParse(map.trust_profile).data ?? DEFAULT_TRUST_PROFILE,
    renders: readRenders(map, errors, ctx),
    synthesis: readSynthesis(map, warnings, ctx),
    errors: placed(errors).sort((a, b) => lineOf(a) - lineOf(b)),
    warnings: placed(warnings),
  };
}
