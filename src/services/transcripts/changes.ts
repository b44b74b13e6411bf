import type { Context } from "../../core/context.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { Project } from "./project.ts";
import { TRANSCRIPTS } from "./settings.ts";
import { recordStay } from "./stays.ts";
import { type Conversation, findTranscripts, locate, open } from "./store.ts";
import type { Transcript } from "./transcript.ts";

/** Some assistants keep all projects' transcripts together, and only opening one tells whose it is. */
const OPENED_PER_CHANGE = 10;

/** What a look saw. It is plain JSON, for the caller to keep with whatever it made of the conversations. */
export interface Look {
  /** Stands for the project's paths and exclusions. When they change, every transcript is weighed again. */
  scope: string;
  /** The signature of each of the project's conversations, by name. */
  own: Record<string, string>;
  /** Transcripts that gave no conversation. The signature is empty for another project's, which never will. */
  passed: Record<string, string>;
}

export interface Changes {
  /** New, or changed in any way: read each again whole, since a rewind can take messages away. Newest first. */
  changed: Conversation[];
  /** The names of those that were deleted or excluded, or are no longer this project's. */
  gone: string[];
  look: Look;
}

export function conversationName({ assistant, key }: Transcript): string {
  return `${assistant}:${key}`;
}

/**
 * How this project's conversations, in all its worktrees, differ from an earlier look. Unchanged ones are not opened.
 * With `most`, the rest wait for a later look. With `everywhere`, every project's count as this one's.
 */
export function conversationChanges(
  ctx: Context,
  earlier?: Look,
  most: number = Infinity,
  everywhere: boolean = false,
): Changes {
  recordStay(ctx);
  const project = new Project(ctx);
  const excluded = project.stays.map(({ now }) =>
    project.excludes({ placement: "sibling", folder: now, root: now }, 0),
  );
  // Sorted, so that every worktree of the project has the same.
  const stays = project.stays.map((stay, at) => JSON.stringify([stay, excluded[at]])).sort();
  const scope = String(Bun.hash(JSON.stringify([everywhere || stays, ctx.setting(TRANSCRIPTS.excluded)])));
  const known = earlier?.scope === scope ? earlier : undefined;
  const look: Look = { scope, own: {}, passed: {} };
  const changed: Conversation[] = [];
  let opened = 0;
  for (const transcript of findTranscripts(ctx, undefined, { roots: everywhere ? undefined : project.roots })) {
    const name = conversationName(transcript);
    const { signature } = transcript;
    const passed = known?.passed[name];
    if (known?.own[name] === signature) look.own[name] = signature;
    else if (passed === "" || passed === signature) look.passed[name] = passed;
    else if (changed.length >= most || opened++ >= OPENED_PER_CHANGE * most) {
      if (earlier && name in earlier.own) look.own[name] = "";
    } else {
      // One that cannot be read or masked is in neither list, and so is tried again.
      warnOnFailure(ctx, () => {
        const located = locate(transcript, project, ctx);
        const isOurs = located && (everywhere || located.placement === "here" || located.placement === "sibling");
        const conversation = isOurs && !located.header.scripted ? open(located, project, ctx) : undefined;
        if (!conversation) look.passed[name] = !isOurs && located?.placement === "elsewhere" ? "" : signature;
        else {
          look.own[name] = signature;
          if (earlier?.own[name] !== signature) changed.push(conversation);
        }
      });
    }
  }
  return { changed, gone: Object.keys(earlier?.own ?? {}).filter((name) => !(name in look.own)), look };
}
