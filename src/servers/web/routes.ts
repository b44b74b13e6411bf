import { SIGNATURE_HEADER, sharedSecret, signatureOf } from "../../context/remote/store.ts";
import { bindParams, type Params } from "../../core/params.ts";
import { VERSION } from "../../core/version.ts";
import { ignoreDependency } from "../../language/invoke.ts";
import { formatRecord } from "../../memory/checkpoints/record.ts";
import { latestCheckpoint } from "../../memory/checkpoints/store.ts";
import { readNarrative } from "../../memory/narrative/store.ts";
import { readSuggestions } from "../../memory/suggestion-log/store.ts";
import { Failure } from "../../system/failure.ts";
import { health } from "../../team/health/commands.ts";
import { agora } from "../../team/tasks/directives.ts";
import { redactDeep } from "../../text/redaction.ts";
import { absent, NEEDS_TOKEN, type View, workspaceName } from "./view.ts";

const MAX_LIMIT = 1000;
const ALL = { all: { type: "boolean", summary: "Take in every workspace" } } as const;

export interface Route {
  /** The first is the one that the index links to. */
  paths: readonly string[];
  summary: string;
  answer(view: View): Response | Promise<Response>;
}

function bindQuery(params: Params, { query }: View) {
  return bindParams(params, Object.fromEntries(query), (name) => `\`${name}\``);
}

function asksForAll(view: View): boolean {
  if (!bindQuery(ALL, view).all) return false;
  if (view.showsOtherProjects) return true;
  throw new Failure("`all=true` shows other projects, so the server needs a token", {
    hint: "Set `serve.auth_token` in your own config (see --generate-token), and start it again.",
    code: NEEDS_TOKEN,
  });
}

function limitParam(fallback: number): Params {
  return { limit: { type: "integer", min: 0, max: MAX_LIMIT, default: fallback, summary: "How many to give" } };
}

function text(body: string, type: "markdown" | "yaml"): Response {
  const headers = { "content-type": `text/${type}; charset=utf-8` };
  return new Response(body.endsWith("\n") ? body : `${body}\n`, { headers });
}

export function narrativeBody({ ctx, mask }: View): string {
  const narrative = readNarrative(ctx);
  if (!narrative) throw absent("this workspace has no narrative", "`perseus checkpoint` starts one.");
  return mask(narrative.body).trimStart();
}

function taskTable(view: View): Response {
  const limit = bindQuery(limitParam(200), view).limit as number;
  const args = { limit, quiet: false, status: undefined, scope: undefined };
  return text(view.mask(agora(args, view.ctx, { dependOn: ignoreDependency })), "markdown");
}

function checkpoint(view: View): Response {
  const latest = latestCheckpoint(view.ctx, asksForAll(view) ? "all" : "workspace");
  if (!latest) throw absent("this workspace has no checkpoint", "`perseus checkpoint` writes one.");
  const fields = redactDeep(latest.fields, view.mask);
  return text(formatRecord({ ...fields, version: Number(fields.version ?? 1) }), "yaml");
}

/** Newest first. An entry that names no workspace may be any project's, so it too needs `all`. */
function suggestionLog(view: View): Response {
  const all = asksForAll(view);
  const { limit } = bindQuery(limitParam(20), view);
  const entries = readSuggestions(view.ctx).filter(({ workspace }) => all || workspace === view.ctx.workspace);
  const shown = entries.reverse().slice(0, limit as number);
  return Response.json(
    shown.map(({ fields }) => redactDeep(fields, view.mask)),
    { headers: { "x-perseus-omitted": String(entries.length - shown.length) } },
  );
}

async function peerContext(view: View): Promise<Response> {
  const secret = sharedSecret(view.ctx);
  const resolved = view.mask((await view.render("peer")).text);
  const body = JSON.stringify({ resolved, workspace: workspaceName(view), version: VERSION });
  const signature = secret ? { [SIGNATURE_HEADER]: signatureOf(body, secret) } : undefined;
  return new Response(body, { headers: { "content-type": "application/json; charset=utf-8", ...signature } });
}

export const ROUTES: readonly Route[] = [
  {
    paths: ["/context"],
    summary: "The rendered context",
    answer: async (view) => text(view.mask((await view.render("reader")).text), "markdown"),
  },
  { paths: ["/narrative"], summary: "The project's story", answer: (view) => text(narrativeBody(view), "markdown") },
  { paths: ["/agora"], summary: "The task board", answer: taskTable },
  {
    paths: ["/health"],
    summary: "What needs upkeep",
    answer: (view) => text(view.mask(health({}, view.ctx).text()), "markdown"),
  },
  { paths: ["/checkpoint/latest"], summary: "The latest checkpoint", answer: checkpoint },
  { paths: ["/oracle/log", "/guide/log"], summary: "Recent suggestions", answer: suggestionLog },
  { paths: ["/api/context"], summary: "The context, for another Perseus", answer: peerContext },
];
