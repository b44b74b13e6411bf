// Each listed tool costs tokens in every request, so the list has only what an assistant cannot do by itself.
import { join } from "node:path";
import { hasBoard } from "../../attention/cards/store.ts";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { SOURCE_ROOTS } from "../../services/assistants/sources.ts";
import { catchFailure } from "../../system/failure.ts";
import { exists, listNames } from "../../system/files.ts";
import { inboxFolders } from "../../team/messages/store.ts";
import { listTaskHeads } from "../../team/tasks/store.ts";
import { toolName } from "./settings.ts";

const ALWAYS =
  "get_context context_diff handoff recall sessions_show vault_add vault_show vault_forget checkpoint waypoint suggest read";
const TASKS = "agora agora_next agora_show agora_add agora_claim agora_release agora_complete";
const MESSAGES = "inbox inbox_send inbox_read";
const ATTENTION = "keryx_ask keryx_result";

/** A client offers an agent only listed tools, so those that the project's agents ask for are in use. */
function namedByAgents(ctx: Context): string[] {
  return SOURCE_ROOTS.map((root) => `${root}agents`).flatMap((folder) => {
    const names = catchFailure(() => listNames(join(ctx.workspace, folder))) ?? [];
    const read = (name: string): string => readText(confinedPath(`${folder}/${name}`, ctx.workspace, ctx));
    return names.flatMap(
      (name) => (/\.md$/i.test(name) && catchFailure(() => read(name))?.match(/\bperseus_\w+/g)) || [],
    );
  });
}

/** Where there is no allowlist. */
export function listedNames(ctx: Context): string[] {
  const hasTasks = catchFailure(() => listTaskHeads(ctx).length > 0);
  const hasMessages = hasTasks || inboxFolders(ctx).some(exists);
  const groups = [ALWAYS, hasTasks && TASKS, hasMessages && MESSAGES, hasBoard(ctx) && ATTENTION];
  return [...groups.flatMap((group) => (group ? group.split(" ").map(toolName) : [])), ...namedByAgents(ctx)];
}
