import { type ConfigFile, configFailure, writtenValue } from "../../core/config-file.ts";
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { SERVE } from "./settings.ts";

const HINT = "`perseus serve --generate-token` prints a value to use.";
const TAKEN_FOR_COMMENT = /^[^#\n]*auth_token:[ \t]+#\S/im;
const VARIABLE = /^\$(\{\w+\}|[A-Z_]+)$/;

function tokenIn(file: ConfigFile): string | undefined {
  const written = writtenValue(file, SERVE.token);
  if (!written) {
    if (!TAKEN_FOR_COMMENT.test(file.text)) return undefined;
    throw new Failure(`\`${SERVE.token.key}\` starts with \`#\`, which makes it a comment`, {
      place: { file: file.path },
      hint: "Put it in quotes.",
    });
  }
  const token = String(written.value);
  if (!/^[ -~]*$/.test(token))
    throw configFailure(file, written, `\`${written.key}\` is not one line of ASCII text`, HINT);
  if (VARIABLE.test(token))
    throw configFailure(file, written, `\`${written.key}\` must be the token itself, not a variable`, HINT);
  return token;
}

/** Requiring a token only restricts access, so an untrusted workspace may set one, unless the user has their own. */
export function findToken(ctx: Context): { token: string | null; isTrusted: boolean } {
  const { config } = ctx;
  config.requireReadable(SERVE.token);
  const isTrusted = config.isSet(SERVE.token) || !config.awaitsTrust(SERVE.token);
  const local = isTrusted && config.awaitsTrust(SERVE.token) ? undefined : tokenIn(config.local);
  return { token: local || (tokenIn(config.global) ?? null), isTrusted };
}
