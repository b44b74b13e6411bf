import { advice, type SignalSource } from "../../core/inbox-signals.ts";
import { plural } from "../../text/markdown.ts";
import { candidatePath, listCandidates } from "./store.ts";

export const SIGNAL: SignalSource = {
  kind: "skill-candidate",
  group: "Skill candidates",
  urgency: "low",
  options: [
    advice("Check the draft", "Read the skill's draft, check it against the project, and say whether to keep it."),
  ],
  find: (ctx) =>
    listCandidates(ctx).map(({ name, description, occurrences }) => ({
      id: name,
      title: `Keep the skill ${name}?`,
      summary: `Seen in ${plural(occurrences, "conversation")}. Accept it with \`perseus skills approve ${name}\`.\n\n${description}`,
      path: candidatePath(name, ".md", ctx),
    })),
};
