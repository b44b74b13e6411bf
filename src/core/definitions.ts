import type { Failure, Place } from "../system/failure.ts";
import type { Check } from "./checks.ts";
import type { Context } from "./context.ts";
import type { SignalSource } from "./inbox-signals.ts";
import type { AnyArgs, Args, Params } from "./params.ts";
import { requirePerson } from "./person.ts";
import type { RecallSource } from "./recall-source.ts";
import type { Setting } from "./settings.ts";

export type Effect = "read" | "write" | "network" | "shell" | "model";

/** Something that a directive names or reads. */
export interface Resource {
  kind: "file" | "directory" | "path" | "key" | "schema" | "env" | "shell" | "foreign" | "index";
  value: string;
}

/** Plain text is a success. The other two are never cached, and a `warning` fails `--strict`. */
export type Resolved = string | { text: string; status: "fallback" | "warning" };

/** Whether git tracks an absolute path, or would after `git add`. */
export type CommittedTest = (path: string) => boolean;

/** One use of a directive. */
export interface Call {
  place: Place;
  /** Where relative paths start. */
  base: string;
  /** The lines between the directive and its `@end`; for the `container` form, already rendered. */
  body: string;
  /** Set when a directive inside a `container` did not succeed. */
  bodyStatus?: "fallback" | "warning";
  /** Inside a line, where only a bare value fits. */
  inline: boolean;
  /** The real paths that this render will write. Listings leave them out, or a render would outdate itself. */
  outputs: readonly string[];
  /** Set when the result goes into a file that git would commit. It must then rest only on paths that pass this. */
  isCommitted?: CommittedTest;
  /** Says what the result is made from, so that `@cache` notices a change. Use absolute paths, before reading. */
  dependOn(kind: "file" | "directory" | "env", value: string): void;
  /** Renders another source as part of this one, refusing cycles. Text without a header comes back as it is. */
  renderSource(text: string, path: string): Promise<Resolved>;
}

/** How a directive or command appears to assistants over MCP. */
export interface ToolSpec<P extends Params = Params> {
  /** What follows `perseus_`. By default its own name, with `_` between words. */
  name?: string;
  /** In place of its own summary, when an assistant needs to be told when to call it. */
  summary?: string;
  /** The parameters to advertise. A command accepts no others, so leave out any that lifts a gate. */
  params?: readonly (keyof P & string)[];
  /** The tool's name for a parameter, where that differs. */
  rename?: { readonly [Name in keyof P]?: string };
  /** Values that the caller cannot change. */
  fixed?: { readonly [Name in keyof P]?: string | number | boolean };
}

// Written as a method, so that a directive with its own parameters still counts as a `Directive`.
type Personal<P extends Params> = { test(args: Args<P>): boolean }["test"];

export interface DirectiveSpec<P extends Params = Params> {
  name: string;
  aliases?: readonly string[];
  summary: string;
  /** More for the manual. */
  details?: string;
  example: string;
  params: P;
  /**
   * `line` (the default) has no body. `block` takes its lines up to `@end` as they are, and `container` renders
   * them first. `yaml-block` and `optional-block` may leave out the `@end`.
   */
  form?: "line" | "block" | "container" | "yaml-block" | "optional-block";
  /** Where else it resolves: anywhere in a line, there only before a quoted argument, or filling a table cell. */
  inline?: "anywhere" | "quoted" | "cell";
  /** What must follow its name. Any other line is left as text. */
  onlyBefore?: RegExp;
  effects: readonly Effect[];
  /**
   * Whether two clones of one commit could get different results: it reads the state folder, transcripts, the work
   * tree's state, the environment, the clock or a program. Such a result never reaches a file that git would commit.
   * The renderer adds to this any use whose `resources` name a path that git ignores.
   */
  personal: boolean | Personal<P>;
  /** Must be on for the directive to run. With the `shell` effect, so must `PERSEUS_ALLOW_DANGEROUS=1`. */
  gate?: Setting<boolean>;
  /** Whether `prefetch` may warm it. Any directive accepts `@cache`. */
  cacheable?: boolean;
  /** Its own option that is short for `@cache ttl=N`. */
  ttlOption?: keyof P & string;
  /** An unknown option is an error here, where elsewhere it is ignored. */
  strictOptions?: true;
  /** It waits for a program although it only reads, so it is scheduled as commands are. */
  slow?: true;
  /** It renders other sources through `call.renderSource`. */
  nests?: true;
  /** Results are gathered under this heading at the end of the document. */
  gatherUnder?: string;
  /** What it names, as written, worked out without running anything. */
  resources?(args: Args<P>): Resource[];
  /** Loads its own checks for `perseus check`, beyond arguments, gates and named files. */
  lint?(): Promise<DirectiveLint>;
  /** How it appears as an MCP tool. Without this it has its own name and all its parameters. */
  tool?: ToolSpec<NoInfer<P>>;
}

/** Gives or throws what would go wrong in a render. It runs nothing. */
export type DirectiveLint = (args: AnyArgs, ctx: Context, call: Pick<Call, "body" | "base">) => Failure[];

export type DirectiveHandler<A = AnyArgs> = (args: A, ctx: Context, call: Call) => Resolved | Promise<Resolved>;

export interface Directive<P extends Params = Params> extends DirectiveSpec<P> {
  load(): Promise<DirectiveHandler>;
}

/** What a command reports. The CLI prints `data` for `--json` and `text()` otherwise, with secrets masked. */
export interface Report {
  data: unknown;
  text(): string;
  exitCode?: 0 | 1 | 2;
  /** Prints the result exactly: no masking and no added newline. */
  verbatim?: true;
}

export interface CommandSpec<P extends Params = Params> {
  /** One or more words, such as `pack validate`. */
  name: string;
  aliases?: readonly string[];
  summary: string;
  /**
   * Puts its first word in the short help, with this line on what it is for, plain word first. One member of a group
   * declares it for them all. Any other command is listed only by `perseus help all`.
   */
  purpose?: string;
  /** Names that people try for this job, each perhaps with the flags that do it. They are refused with a pointer here. */
  insteadOf?: readonly (string | readonly [name: string, flags: string])[];
  /** It exits 0 even on a usage error, because its caller takes any other code for a veto. */
  neverFails?: true;
  /** More for `--help` and the manual. */
  details?: string;
  example: string;
  params: P;
  /**
   * The decision that it takes, which is refused to an assistant or a worker. `act` finishes "an assistant cannot…",
   * and `unless` names a flag with which it decides nothing.
   */
  decides?: { act: string; unless?: string };
  /** Makes it an MCP tool. */
  tool?: ToolSpec<NoInfer<P>> & { effects: readonly Effect[] };
}

/** A command that has printed for itself, such as a server, returns nothing. */
export type CommandHandler<A = AnyArgs> = (args: A, ctx: Context) => Report | undefined | Promise<Report | undefined>;

export interface Command<P extends Params = Params> extends CommandSpec<P> {
  load(): Promise<CommandHandler>;
}

export type ArgsOf<D extends { params: Params }> = Args<D["params"]>;

/** Lets a feature follow another's work without being imported by it. */
export type EventName =
  | "checkpoint-written"
  | "narrative-updated"
  | "interrupt-created"
  | "suggestion-labelled"
  | "reindexed"
  | "queue-opened"
  | "queue-changed";

export interface Listener {
  event: EventName;
  /** Names the work in the warning when it fails. */
  job: string;
  /** Checked before anything is loaded. */
  when?(ctx: Context): boolean;
  load(): Promise<(ctx: Context) => void | Promise<void>>;
}

export interface Feature {
  /** The area under which help and the manual list its commands. */
  title: string;
  /** Loads what `perseus doctor` checks of it. */
  checks?: () => Promise<readonly Check[]>;
  commands?: readonly Command[];
  directives?: readonly Directive[];
  settings?: readonly Setting<unknown>[];
  listeners?: readonly Listener[];
  /** Loads the reader of the notes that it keeps, which `perseus verify` checks. */
  notes?: () => Promise<(ctx: Context) => { path: string; text: string }[]>;
  /** Loads what it brings to the attention inbox. */
  signals?: () => Promise<readonly SignalSource[]>;
  /** Loads the source of its archived conversations for `perseus recall`, if it has any. */
  recalls?: (ctx: Context) => Promise<RecallSource | undefined>;
  /** `namesOf` it, when that is known without loading it. The registry sets this. */
  names?: string;
}

// The loader comes in a second call so that a handler can name `ArgsOf<typeof itsDeclaration>` without a type cycle.
interface Pending<Handler, Declared> {
  loads(load: () => Promise<Handler>): Declared;
}

export function directive<const P extends Params>(
  spec: DirectiveSpec<P>,
): Pending<DirectiveHandler<Args<P>>, Directive & { params: P }> {
  return { loads: (load) => Object.assign(spec, { load }) as unknown as Directive & { params: P } };
}

/** The guard is part of the handler, so that no way of calling a command can leave it out. */
function guarded<A>(load: () => Promise<CommandHandler<A>>, decides: CommandSpec["decides"]): typeof load {
  if (!decides) return load;
  return async () => async (args, ctx) => {
    if (!(decides.unless && (args as AnyArgs)[decides.unless])) requirePerson(decides.act, ctx.host.env);
    return (await load())(args, ctx);
  };
}

export function command<const P extends Params>(spec: CommandSpec<P>): Pending<CommandHandler<Args<P>>, Command<P>> {
  return { loads: (load) => Object.assign(spec, { load: guarded(load, spec.decides) }) as unknown as Command<P> };
}

export function allSpellings({ name, aliases = [] }: Command | Directive): string[] {
  return [name, ...aliases];
}

export function allCommands(features: readonly Feature[]): Command[] {
  return features.flatMap((feature) => feature.commands ?? []);
}

export function allDirectives(features: readonly Feature[]): Directive[] {
  return features.flatMap((feature) => feature.directives ?? []);
}

export function allSettings(features: readonly Feature[]): Setting<unknown>[] {
  return features.flatMap((feature) => feature.settings ?? []);
}
