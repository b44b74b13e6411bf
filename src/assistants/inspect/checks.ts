import { type Check, firstFew, ok, unused, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { hostFiles } from "../hooks/host-files.ts";
import { assistantsInUse } from "../install/store.ts";
import { loadingProblems } from "./command.ts";

/** Without the hook's reply, since measuring that would run the source's commands. */
function contextFiles(ctx: Context): Verdict {
  const inUse = assistantsInUse("project", ctx);
  if (inUse.length === 0) return unused("no sign of an assistant");
  const problems = inUse.flatMap((assistant) =>
    loadingProblems(hostFiles(assistant, ctx), assistant, ctx).map(
      ({ file, message }) => `${file ? `${file}: ` : ""}${message}`,
    ),
  );
  if (problems.length > 0)
    return warn(firstFew([...new Set(problems)], "; "), "Run `perseus inspect` for each one and its remedy.");
  return ok(`none is hidden, cut off or loaded twice for ${inUse.map(({ title }) => title).join(", ")}`);
}

export const CHECKS: readonly Check[] = [{ id: "assistant_context", label: "context files", run: contextFiles }];
