import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { displayPath } from "../../core/workspace.ts";
import { catchFailure, describeError, Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import type { packShowCommand, packValidateCommand } from "./feature.ts";
import { type Pack, readPack } from "./pack-check.ts";
import { packPath } from "./store.ts";

const MAX_LISTED_PROBLEMS = 20;

function packOrWhyNot(path: string, ctx: Context): Pack {
  const unread = (error: Failure): Pack => ({ renders: [], synthesis: [], errors: [error], warnings: [] });
  if (!exists(path)) {
    const place = { file: displayPath(path, ctx.workspace) };
    return unread(new Failure("the pack is not found", { place, hint: "Run `perseus init` to write one." }));
  }
  return catchFailure(() => readPack(path, ctx), unread);
}

function contents({ name, profile, trustProfile, renders, synthesis }: Pack): string[] {
  const fields = Object.entries({ Name: name, Profile: profile, "Trust profile": trustProfile });
  return [
    ...fields.flatMap(([label, value]) => (value ? [`${label}: ${value}`] : [])),
    ...renders.map(({ name, source, output, assistant, block }) => {
      const notes = [assistant, block && "in a block"].filter(Boolean).join(", ");
      return `Render ${name}: ${source} → ${output}${notes && ` (${notes})`}`;
    }),
    ...synthesis.map(
      ({ name, sources, enabled }) =>
        `Synthesis ${name}: ${plural(sources.length, "source")}, ${enabled ? "enabled" : "disabled"}`,
    ),
  ];
}

function report(manifest: string | undefined, ctx: Context, describe: (pack: Pack) => string[]): Report {
  ctx.requireWorkspace();
  const path = packPath(ctx, manifest);
  const pack = packOrWhyNot(path, ctx);
  const errors = pack.errors.map(describeError);
  const warnings = pack.warnings.map(describeError);
  const valid = errors.length === 0;
  const shownPath = displayPath(path, ctx.workspace);
  const data = {
    version: pack.version ?? null,
    workspace: ctx.workspace,
    path: shownPath,
    exists: exists(path),
    valid,
    errors,
    warnings,
    name: pack.name ?? null,
    profile: pack.profile ?? null,
    trust_profile: pack.trustProfile ?? null,
    renders: pack.renders.map(({ sourceExists, ...render }) => ({
      ...render,
      assistant: render.assistant ?? null,
      source_exists: sourceExists,
    })),
    synthesis: pack.synthesis,
  };
  const problems = [...errors.map((text) => `error: ${text}`), ...warnings.map((text) => `warning: ${text}`)];
  const lines = [
    ...(data.exists ? [`${shownPath} is ${valid ? "valid" : "invalid"}`] : []),
    ...describe(pack),
    ...capLines(problems, MAX_LISTED_PROBLEMS, ""),
  ];
  return { data, text: () => lines.map((line) => oneLine(line)).join("\n"), exitCode: valid ? 0 : 1 };
}

export function validate({ manifest }: ArgsOf<typeof packValidateCommand>, ctx: Context): Report {
  return report(manifest, ctx, () => []);
}

export function show({ manifest }: ArgsOf<typeof packShowCommand>, ctx: Context): Report {
  return report(manifest, ctx, contents);
}
