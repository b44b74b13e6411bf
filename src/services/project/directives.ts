import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call, Resolved } from "../../core/definitions.ts";
import { confinedPath } from "../../core/gates.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder } from "../../system/files.ts";
import { noteLine } from "../../text/markdown.ts";
import type { projectDirective } from "./feature.ts";
import { describeProject } from "./remembered.ts";
import { warningLines } from "./warnings.ts";

export function project({ path, layout }: ArgsOf<typeof projectDirective>, ctx: Context, call: Call): Resolved {
  const folder = path === undefined ? ctx.workspace : confinedPath(path, call.base, ctx);
  if (!isFolder(folder)) throw new Failure(`${path} is not a folder`, { hint: "Name the folder of a project." });
  const { lines, problems } = describeProject(layout ? "layout" : "commands", folder, ctx, call);
  // A layout is true without the purpose that a broken manifest would have given.
  if (layout) return lines.join("\n") || noteLine("No folders of source found.");
  if (problems.length === 0) return lines.join("\n") || noteLine("No known manifest or build command found.");
  return { text: [...lines, ...warningLines(problems)].join("\n"), status: "warning" };
}
