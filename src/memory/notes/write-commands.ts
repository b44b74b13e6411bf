import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { decodeText } from "../../text/decode.ts";
import type { addCommand, forgetCommand } from "./feature.ts";
import { setAside } from "./forgotten.ts";
import { readNamedNote } from "./lookup.ts";
import { add as addNote, MAX_ADDED_BYTES } from "./write.ts";

export function add(args: ArgsOf<typeof addCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  if (args.shared && args.global) {
    throw new Failure("a note cannot be both --shared and --global", { hint: "Choose one.", exitCode: 2 });
  }
  const typed = args.text.join(" ");
  const text = typed === "-" ? decodeText(ctx.host.readStdin(MAX_ADDED_BYTES)) : typed;
  const reach = args.shared ? "shared" : args.global ? "global" : "project";
  const added = addNote({ ...args, text, tags: args.tag, cites: args.cite, reach }, ctx);
  const lines = [`${added.duplicate ? "Already noted as" : "Added"} ${added.id}: ${added.path}`];
  if (added.similar) lines.push(`It is close to ${added.similar}. If that is now wrong, \`perseus vault forget\` it.`);
  return { data: added, text: () => lines.join("\n") };
}

export function forget(args: ArgsOf<typeof forgetCommand>, ctx: Context): Report {
  const { entry, restored } = readNamedNote(args.id, ctx, (entry, view) => ({
    entry,
    restored: view
      .supersedes(entry)
      .filter((id) => view.withId(id).some((older) => view.supersededBy(older).length === 1)),
  }));
  const { id, path, reach } = entry;
  if (reach === "narrative") {
    throw new Failure(`${id} is this workspace's narrative, not a note`, { hint: `Edit ${path} to change it.` });
  }
  const kept = setAside(path, ctx);
  const lines = [`Forgot ${id}. To undo, move ${kept} back to ${path}`];
  if (reach === "global") lines.push("It was a global note, so it is gone from every project.");
  if (restored.length > 0) lines.push(`Found again, as nothing supersedes it now: ${restored.join(", ")}`);
  return { data: { id, path, kept, restored }, text: () => lines.join("\n") };
}
