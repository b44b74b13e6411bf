import { join } from "node:path";
import template from "../../../templates/adapters/template.json";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { addFile } from "../../services/owned-files/edit.ts";
import { Failure } from "../../system/failure.ts";
import { OWN_ADAPTERS } from "./adapters.ts";
import { Disk, requireRealFolder } from "./disk.ts";
import type { adapterCommand } from "./feature.ts";

export function newAdapter({ name }: ArgsOf<typeof adapterCommand>, ctx: Context): Report {
  if (!/^[a-z0-9][a-z0-9-]{0,63}$/.test(name) || ["all", "git", "perseus"].includes(name)) {
    throw new Failure(`${JSON.stringify(name)} cannot name an adapter`, {
      hint: "Use the assistant's name, in small letters, digits and hyphens.",
      exitCode: 2,
    });
  }
  const file = `${OWN_ADAPTERS}/${name}.json`;
  requireRealFolder(file, new Disk(ctx));
  const text = JSON.stringify({ ...template, displayName: name }, null, 2).replaceAll("my-assistant", name);
  if (!addFile(join(ctx.workspace, file), `${text}\n`, ctx))
    throw new Failure(`${file} exists`, { hint: "Edit it, or choose another name." });
  return {
    data: { name, file },
    text: () => `Created ${file}. Set its folders and tool names, then run \`perseus agents sync\`.`,
  };
}
