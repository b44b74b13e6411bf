// What a named agent brings to a worker's run: its instructions and its limits.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { isFolder, listNames } from "../../system/files.ts";
import { CAPABILITIES, type Capability, capabilitiesOf } from "../assistants/capabilities.ts";
import { parseAgent, plainName } from "../assistants/parse-documents.ts";
import { SOURCE_ROOTS } from "../assistants/sources.ts";

const SUFFIX = /\.agent\.md$/i;

export interface WorkerAgent {
  name: string;
  /** Undefined when the project has no agent of that name. */
  instructions?: string;
  /** What its list of tools leaves out. */
  lacks: Capability[];
}

/** It is read from the person's workspace, so that no worker can widen the limits of the next. */
export async function readAgent(typed: string, ctx: Context): Promise<WorkerAgent> {
  const name = plainName(typed);
  for (const folder of SOURCE_ROOTS.map((root) => `${root}agents`)) {
    const names = isFolder(join(ctx.workspace, folder)) ? listNames(join(ctx.workspace, folder)) : [];
    for (const entry of names.filter((each) => SUFFIX.test(each))) {
      const [file, stem] = [`${folder}/${entry}`, entry.replace(SUFFIX, "")];
      const text = readText(confinedPath(file, ctx.workspace, ctx));
      const given = /^name:[ \t]*["']?([^"'\n]*)/m.exec(text)?.[1];
      if (plainName(given ?? stem) !== name && plainName(stem) !== name) continue;
      const { tools, body } = parseAgent(text, file, stem);
      const granted = tools?.flatMap((tool) => capabilitiesOf(tool.replace(/\(.*/s, ""))) ?? CAPABILITIES;
      const lacks = CAPABILITIES.filter((capability) => !granted.includes(capability));
      return { name, instructions: (await rendered(body, file, ctx)).trim(), lacks };
    }
  }
  return { name, lacks: [] };
}

async function rendered(body: string, file: string, ctx: Context): Promise<string> {
  if (!/^\s*@perseus(?:\s|$)/i.test(body)) return body;
  const { Renderer } = await import("../../language/render.ts");
  const renderer = new Renderer(ctx.derive({ workspace: ctx.workspace, isLook: true }), {});
  return (await renderer.source(body, join(ctx.workspace, file))).text;
}
