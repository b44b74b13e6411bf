import { describeError, type Failure } from "../../system/failure.ts";
import { decodeText, looksBinary } from "../../text/decode.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import type { Adapter } from "./adapters.ts";
import type { Loading } from "./loading.ts";
import { KEPT_LOCAL, type Loss } from "./losses.ts";
import type { Change, Conflict } from "./plan.ts";

const MAX_LISTED = 40;
const MAX_NAMED = 3;
const MAX_DIFF_LINES = 2000;
const DONE = { create: "Created", update: "Updated", remove: "Removed" };

/** Bun's types do not list `diff` yet. */
const { diff } = Bun as unknown as { diff: { createPatch(before: string, after: string): string } };

export function actionOf({ before, after }: Change): keyof typeof DONE {
  return !after ? "remove" : before ? "update" : "create";
}

export function changeLines(changes: readonly Change[], isDone: boolean): string[] {
  const line = (change: Change): string =>
    `${isDone ? DONE[actionOf(change)] : `Would ${actionOf(change)}`} ${change.path}`;
  return capLines(changes.map(line), MAX_LISTED, "");
}

export function diffOf({ path, before, after }: Change): string {
  const [old = "", next = ""] = [before?.bytes, after].map((bytes) => bytes && decodeText(bytes));
  const patch =
    looksBinary(old) || looksBinary(next) ? "(binary)" : old === next ? "(same text)" : diff.createPatch(old, next);
  return `--- ${before ? `a/${path}` : "/dev/null"}\n+++ ${after ? `b/${path}` : "/dev/null"}\n${patch.trimEnd()}`;
}

export function diffLines(changes: readonly Change[]): string[] {
  const lines = changes.flatMap((change) => diffOf(change).split("\n"));
  return capLines(lines, MAX_DIFF_LINES, "");
}

export function conflictLines(conflicts: readonly Conflict[]): string[] {
  const lines = conflicts.map(({ path, reason, part }) =>
    reason === "link"
      ? `Left alone ${path}: a link takes it out of the workspace, or into .git, .perseus or a source. Remove the link.`
      : `Left alone ${path}: ${part ?? "it"} is ${reason}. --force replaces it and keeps a copy.`,
  );
  return capLines(lines, MAX_LISTED, "");
}

export function leftBehindLine(paths: readonly string[]): string {
  return `warning: no target is served by ${someNames(paths, MAX_LISTED)}. Use \`perseus agents sync --drop NAME\`, or delete what sync wrote there.`;
}

/** Said on every run: a hook that is not trusted is skipped in silence, and each teammate must trust it. */
export function guardStep({ displayName, hooks }: Adapter): string {
  return `${displayName} holds agents to their tools only once you trust the hook in ${hooks?.project[0]} under /hooks, and while \`perseus\` is on the PATH.`;
}

export function waitingStep(paths: readonly string[], isPersonal: boolean): string {
  const remedy = isPersonal
    ? "Only a person may add them: run this in a terminal of your own"
    : "Read them with `perseus trust`, approve them with `perseus trust allow`, and sync again";
  return `allow rules and hooks let programs run unasked, so new ones were not added to ${someNames(paths, MAX_NAMED)}. ${remedy}.`;
}

export function originLines(origins: ReadonlyMap<string, string>, changes: readonly Change[]): string[] {
  const lines = changes.flatMap(({ path }) => (origins.has(path) ? `${path} passes on ${origins.get(path)}.` : []));
  return capLines(lines, MAX_LISTED, "");
}

/** A long list of permissions would otherwise give a line for each. */
function withFewPerSource(losses: readonly Loss[]): Loss[] {
  const groups = Map.groupBy(losses, ({ target, source, field }) => `${target} ${source} ${field}`);
  return [...groups.values()].flatMap((group) => {
    const [first, more] = [group[0], new Set(group.map(({ message }) => message)).size - 1];
    return first && more >= MAX_NAMED
      ? { ...first, message: `${first.message}, and ${more} more like it, which --json lists` }
      : group;
  });
}

function someNames(names: readonly string[], limit: number): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - limit;
  return distinct.slice(0, limit).join(", ") + (more > 0 ? ` and ${plural(more, "other")}` : "");
}

function sourcesOf(losses: readonly Loss[]): string[] {
  return losses.map(({ source }) => source);
}

export function problemLines(problems: readonly Failure[]): string[] {
  return capLines(problems.map(describeError), MAX_LISTED, "");
}

/** What stays out of committed files, said once however many targets it concerns. */
export function localLines(losses: readonly Loss[]): string[] {
  const local = losses.filter(({ field }) => field === KEPT_LOCAL);
  return capLines([...new Set(local.map(({ source, message }) => `${source}: ${message}.`))], MAX_LISTED, "");
}

export function tokensLine(tokens: Loading["tokens"]): string {
  const parts = tokens.map(({ target, before, after }) => `${target} ${before} → ${after}`);
  return `Tokens of instructions at the start: ${parts.join(", ")}`;
}

/** One line for each widening, however many sources and targets share it. */
export function wideningLines(losses: readonly Loss[]): string[] {
  const groups = Map.groupBy(
    withFewPerSource(losses.filter(({ widens }) => widens)),
    ({ target, message }) => `${target} ${message}`,
  );
  const perTarget = [...groups.values()].map((group) => ({
    target: group[0]?.target,
    text: `${someNames(sourcesOf(group), MAX_NAMED)}: ${oneLine(group[0]?.message ?? "")}`,
  }));
  const lines = [...Map.groupBy(perTarget, ({ text }) => text)].map(
    ([text, group]) => `warning: wider permissions in ${group.map(({ target }) => target).join(", ")} for ${text}`,
  );
  return capLines(lines, MAX_LISTED, "");
}

/** One line for each target. A loss that differs from source to source is summed up by its field. */
export function lossLines(losses: readonly Loss[]): string[] {
  const perTarget = Map.groupBy(
    losses.filter(({ widens, field }) => !widens && field !== KEPT_LOCAL),
    ({ target }) => target,
  );
  const lines = [...perTarget].map(([target, lost]) => {
    const parts = [...Map.groupBy(lost, ({ field }) => field)].map(([field, group]) => {
      const messages = [...new Set(group.map(({ message }) => oneLine(message)))];
      const what = messages.length > MAX_NAMED ? `some of \`${field}\`` : messages.join("; ");
      return `${what} (${someNames(sourcesOf(group), 1)})`;
    });
    return `Lost in ${target}: ${parts.join("; ")}`;
  });
  return capLines(lines, MAX_LISTED, "");
}
