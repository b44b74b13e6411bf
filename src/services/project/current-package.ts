import { dirname } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { isInside, listNames } from "../../system/files.ts";
import { codeSpan } from "../../text/markdown.ts";
import { PACKAGE_MANIFEST } from "./manifests.ts";

/** A section on the commands of the package that the working folder is in. Undefined at the top of the workspace. */
export function currentPackageText(ctx: Context): string | undefined {
  const { workspace } = ctx;
  for (let folder = ctx.host.cwd; folder !== workspace && isInside(workspace, folder); folder = dirname(folder)) {
    if (!listNames(folder).some((name) => PACKAGE_MANIFEST.test(name))) continue;
    const { describeProject } = require("./remembered.ts") as typeof import("./remembered.ts");
    const { lines } = describeProject("commands", folder, ctx);
    const heading = `## This package\nIn ${codeSpan(`${displayPath(folder, workspace)}/`)}:`;
    return lines.length > 0 ? ctx.redact([heading, ...lines].join("\n")) : undefined;
  }
  return undefined;
}
