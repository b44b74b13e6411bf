import { Failure } from "../system/failure.ts";
import {
  createRedactor,
  findMatches,
  isSecretName,
  type Redactor,
  redactBuiltIn,
  redactionMark,
} from "../text/redaction.ts";
import { textOf, type YamlMap } from "../text/yaml.ts";
import type { Context } from "./context.ts";
import { CORE } from "./core-settings.ts";

const DENIED_VARIABLE = /_SECRET|_KEY|TOKEN|PASSWORD|_PASS$|_CREDENTIAL|_CERTIFICATE|^DOCKER_AUTH/i;

function userRedactor(entry: YamlMap, ctx: Context): Redactor {
  const { compileUserPattern } = require("../text/user-pattern.ts") as typeof import("../text/user-pattern.ts");
  const name = textOf(entry.name) ?? "custom";
  let pattern: RegExp;
  try {
    if (!textOf(entry.pattern)) throw new Error("it has no `pattern`");
    pattern = compileUserPattern(String(entry.pattern), "g", ctx.host.checkDeadline);
  } catch (error) {
    throw new Failure(`the redaction pattern \`${name}\` cannot be used: ${(error as Error).message}`, {
      hint: "Correct it in `redaction.patterns`. Until then, nothing that it might mask is stored or shown.",
    });
  }
  const redact = createRedactor(findMatches(pattern, name), textOf(entry.replacement));
  return (text, counts) => {
    try {
      return redact(text, counts);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // The secret could be anywhere in a text that was not searched to its end.
      ctx.warn(`redaction pattern \`${name}\` takes too many steps, so a whole text is masked. ${error.details.hint}`);
      if (counts) counts[name] = (counts[name] ?? 0) + 1;
      return redactionMark(name);
    }
  };
}

/** Masks what the config of `ctx`, or of `other`, asks to have masked. Throws while one of their rules is unusable. */
export function configuredRedactor(ctx: Context, other: Context = ctx): Redactor {
  const masking = [...new Set([ctx, other])].filter((one) => one.setting(CORE.redactionEnabled));
  const entries = masking.flatMap((one) => one.setting(CORE.redactionPatterns));
  const distinct = new Map(entries.map((entry) => [JSON.stringify(entry), entry]));
  // Built-in rules go first, so that a repository's pattern cannot break a secret up before they see it.
  const redactors = [
    ...(masking.some((one) => one.setting(CORE.redactionDefaults)) ? [redactBuiltIn] : []),
    ...Array.from(distinct.values(), (entry) => userRedactor(entry, ctx)),
  ];
  return (text, counts) => redactors.reduce((masked, redact) => redact(masked, counts), text);
}

/** Every setting that decides what is masked. Text kept under other values may hold what these hide. */
export function redactionSettings(ctx: Context): unknown[] {
  const settings = [CORE.redactionEnabled, CORE.redactionDefaults, CORE.redactionPatterns];
  return settings.map((setting) => ctx.setting<unknown>(setting));
}

/** Whether an environment variable's value must never be shown. */
export function isDeniedVariable(name: string, ctx: Context): boolean {
  if (isSecretName(name) || DENIED_VARIABLE.test(name)) return true;
  return ctx.setting(CORE.envDenyList).some((glob) => new Bun.Glob(glob.toUpperCase()).match(name.toUpperCase()));
}
