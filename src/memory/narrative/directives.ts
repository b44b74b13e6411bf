import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call, Resolved } from "../../core/definitions.ts";
import { confinedPath } from "../../core/gates.ts";
import { catchFailure, describeError, Failure } from "../../system/failure.ts";
import { missingCloser } from "../../text/fences.ts";
import { codeSpan, noteLine, oneLine, warningLine } from "../../text/markdown.ts";
import { formatDay } from "../../text/time.ts";
import { usualFolder } from "../notes/folders.ts";
import type { memoryDirective } from "./feature.ts";
import { readSubscribed, readSubscriptions, unknownAlias } from "./federation.ts";
import {
  codeLines,
  EMPTY_SECTION,
  findSection,
  formatOutline,
  formatSection,
  HEADINGS,
  parseOutline,
} from "./outline.ts";
import { NARRATIVE } from "./settings.ts";
import { isStale, type Narrative, narrativePath, readNarrative } from "./store.ts";

type MemoryArgs = ArgsOf<typeof memoryDirective>;

const MAX_FEDERATED = 20;
const FOCUSES = new Map<string, string>([...Object.entries(HEADINGS), ["tasks", HEADINGS.history]]);

function headingOf(focus: string): string {
  return FOCUSES.get(focus.toLowerCase()) ?? focus;
}

/** The body less its title, or one section. Undefined when there is no such section. */
function excerpt({ body }: Narrative, focus: string | undefined): string | undefined {
  const outline = parseOutline(body);
  if (outline.preamble[0]?.startsWith("# ")) outline.preamble.shift();
  const section = focus ? findSection(outline, headingOf(focus)) : undefined;
  const text = focus ? section && formatSection(section) : formatOutline(outline).trim();
  // A fence left open by hand would swallow the rest of the document.
  return text && [text, missingCloser(text.split("\n"))].filter(Boolean).join("\n");
}

function dated(text: string | undefined, narrative: Narrative, ctx: Context): string {
  const note =
    isStale(narrative, ctx) && `This narrative is stale: last updated ${formatDay(narrative.updated, ctx.zone)}.`;
  return [note && noteLine(note), text ?? noteLine("The narrative has no such section.")].filter(Boolean).join("\n\n");
}

/** Reads the notes and the other worktrees too, which no other section needs. */
function withAllDecisions(ctx: Context, call: Call): Narrative | undefined {
  const { otherNarrativePaths, shownNarrative } =
    require("./shared-decisions.ts") as typeof import("./shared-decisions.ts");
  for (const path of otherNarrativePaths(ctx)) call.dependOn("file", path);
  for (const shared of [false, true]) call.dependOn("directory", usualFolder(shared, ctx));
  return shownNarrative(ctx);
}

function ownNarrative({ focus, workspace, quiet }: MemoryArgs, ctx: Context, call: Call): string {
  const owner = workspace === undefined ? ctx : ctx.inWorkspace(confinedPath(workspace, call.base, ctx));
  call.dependOn("file", narrativePath(owner));
  const showsDecisions = !focus || headingOf(focus).toLowerCase() === HEADINGS.decisions.toLowerCase();
  const narrative = showsDecisions ? withAllDecisions(owner, call) : readNarrative(owner, narrativePath(owner));
  if (!narrative && quiet) return "";
  if (!narrative)
    return noteLine(`No narrative in ${workspace === undefined ? "this workspace" : codeSpan(workspace)}.`);
  const text = excerpt(narrative, focus);
  if (quiet && focus && text?.split("\n").slice(1).join("").trim() === EMPTY_SECTION) return "";
  if (text !== undefined || !focus || FOCUSES.has(focus.toLowerCase())) return dated(text, narrative, ctx);
  throw new Failure(`unknown focus "${focus}"`, {
    hint: `Use ${Object.keys(HEADINGS).join(", ")} or a heading in the narrative.`,
  });
}

/** Puts a narrative's headings below its `###` alias. */
function demoted(text: string): string {
  const lines = text.split("\n");
  const isCode = codeLines(lines);
  return lines.map((line, index) => (!isCode[index] && /^#{1,4} /.test(line) ? `##${line}` : line)).join("\n");
}

function federated({ alias, focus }: MemoryArgs, without: string | undefined, ctx: Context, call: Call): Resolved {
  call.dependOn("file", ctx.setting(NARRATIVE.manifest));
  const chosen = readSubscriptions(ctx).filter((entry) =>
    alias === undefined ? entry.enabled && (!without || entry.path !== without) : entry.alias === alias,
  );
  if (chosen.length === 0 && alias !== undefined) throw unknownAlias(alias);
  if (chosen.length === 0) return noteLine("No federation subscriptions.");
  let isWhole = true;
  const blocks = chosen.slice(0, MAX_FEDERATED).map((entry) => {
    const found = readSubscribed(entry, ctx, (file) => call.dependOn("file", file));
    isWhole &&= typeof found !== "string";
    const text =
      typeof found === "string"
        ? warningLine(`${codeSpan(entry.alias)} is unavailable: ${found}`)
        : demoted(dated(excerpt(found, focus), found, ctx));
    return `### ${oneLine(entry.alias)}\n\n${text}`;
  });
  if (chosen.length > MAX_FEDERATED)
    blocks.push(noteLine(`… and ${chosen.length - MAX_FEDERATED} more subscriptions.`));
  const text = blocks.join("\n\n---\n\n");
  return isWhole ? text : { text, status: "warning" };
}

/** A mistake in the manifest must not take this workspace's own narrative with it. */
function withFederation(own: string, args: MemoryArgs, ctx: Context, call: Call): Resolved {
  const head = `${own && `${own}\n\n`}## Federated Context\n\n`;
  const asWarning = (failure: Failure): Resolved => ({ text: warningLine(describeError(failure)), status: "warning" });
  const others = catchFailure(() => federated(args, ctx.workspace, ctx, call), asWarning);
  return typeof others === "string" ? head + others : { ...others, text: head + others.text };
}

export async function memory(args: MemoryArgs, ctx: Context, call: Call): Promise<Resolved> {
  const { query, k, scope, type } = args;
  const isFederation = args.federation || (args.alias !== undefined && !args.include_federation);
  const mode = args.mode ?? (isFederation ? "federation" : query === undefined ? "narrative" : "search");
  if (mode === "federation") return federated(args, undefined, ctx, call);
  if (mode === "search") {
    if (!query) throw new Failure("`query=` is missing", { hint: 'For example: `@memory mode=search query="cart"`' });
    return (await import("../notes/recall.ts")).recall({ query, k, scope, type }, ctx, call);
  }
  const own = ownNarrative(args, ctx, call);
  return args.include_federation ? withFederation(own, args, ctx, call) : own;
}
