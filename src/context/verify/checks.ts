import { type Check, ok, unused, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { formatPlace } from "../../system/failure.ts";
import { plural } from "../../text/markdown.ts";
import { checkEverything } from "./commands.ts";

async function instructions(ctx: Context): Promise<Verdict> {
  ctx.requireWorkspace();
  const { files, findings } = await checkEverything(ctx);
  const [first] = findings;
  if (!first)
    return files === 0 ? unused("no instructions to check") : ok(`nothing out of date in ${plural(files, "file")}`);
  const value = `${findings.length} out of date: ${formatPlace({ file: first.file, line: first.line })}: ${first.message}`;
  return warn(value, "Run `perseus verify` for each one.");
}

export const CHECKS: readonly Check[] = [{ id: "instructions", optional: true, run: instructions }];
