import type { Context } from "../../core/context.ts";
import { advice, deed, type SignalSource } from "../../core/inbox-signals.ts";
import { displayPath } from "../../core/workspace.ts";
import { isFolder } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { rootsOf, skillFolder } from "../catalogue/roots.ts";
import { SKILLS } from "../catalogue/settings.ts";
import { candidatePath, listCandidates } from "./store.ts";
import { approveCandidate, rejectCandidate } from "./write.ts";

/** A card has no `--target`, so without a configured folder the skill goes where the project's assistants already look. */
function homeFor(ctx: Context): string {
  const inUse = rootsOf("skill", ctx).find(({ scope, folder }) => scope === "project" && isFolder(folder));
  return ctx.setting(SKILLS.folder) ?? inUse?.folder ?? skillFolder(ctx);
}

export const SIGNAL: SignalSource = {
  kind: "skill-candidate",
  group: "Skill candidates",
  urgency: "low",
  options: [
    deed({
      id: "accept",
      label: "Keep it",
      effect: "Copies the draft into your skills.",
      undo: "Remove the skill's folder that the result names.",
      perform: ({ id }, ctx) =>
        `Approved ${id}: ${displayPath(approveCandidate(id, homeFor(ctx), false, ctx).path, ctx.workspace)}`,
    }),
    deed({
      id: "reject",
      label: "Reject it",
      effect: "Marks the candidate as rejected, so that it is not offered again.",
      undo: "Set the status back to pending in the JSON file beside the skill's draft.",
      perform: ({ id }, ctx) => `Rejected ${rejectCandidate(id, ctx)}`,
    }),
    advice("Check the draft", "Read the skill's draft, check it against the project, and say whether to keep it."),
  ],
  find: (ctx) =>
    listCandidates(ctx).map(({ name, description, occurrences }) => ({
      id: name,
      title: `Keep the skill ${name}?`,
      summary: `Seen in ${plural(occurrences, "conversation")}.\n\n${description}`,
      path: candidatePath(name, ".md", ctx),
    })),
};
