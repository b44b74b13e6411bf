// What git knows of paths that are no longer there. Its answers are kept until the commit changes.
import { join, relative } from "node:path";
import { isMap, isText, isTexts, StoredJson } from "../../core/stored-json.ts";
import { isCommitId, readHeadFromFiles } from "../../services/git/repository.ts";
import { askGit, batches, type GitArguments } from "../../services/git/run-git.ts";
import { indexFile } from "../../services/git/tracked.ts";
import { catchFailure } from "../../system/failure.ts";
import type { Checkout } from "./checkout.ts";
import { stampOf } from "./stamps.ts";
import { PathIndex } from "./tree-paths.ts";

/** Every removal in this many commits is known. Older ones are searched for by path, which costs a quarter as much. */
const RECENT_COMMITS = 500;
/** How long a hook or an editor waits for git. */
const HURRIED_MS = 1500;
const MAX_HOPS = 20;
/** Of when a text left a file, each of which starts git. */
const MAX_LOOK_UPS = 100;
const MAX_ANSWERS = 2000;
const MAIN_LINE = ["--first-parent", "-m"];
const CHANGES = [...MAIN_LINE, "--no-renames", "--name-status", "--format=%x01%H", "-z"];
/** In place of a commit, for a change that has none yet. */
const UNCOMMITTED = "";

interface Remembered {
  head: string;
  /** Changes when more of a shallow clone is fetched, which changes its history and not its commit. */
  depth: string;
  /** Pairs of a path and the last commit that removed it. */
  removals: [string, string][];
  /** The paths that the whole history was searched for. */
  searched: string[];
  /** The whole history cannot be searched within a hook's time. */
  isLong?: boolean;
  /** By their questions. */
  answers: Record<string, string>;
}

const REMEMBERED = new StoredJson<Remembered>({
  version: 1,
  shape: { head: isText, depth: isText, removals: Array.isArray, searched: isTexts, answers: isMap },
});

export interface Fate {
  /** The commit that took the path away. Empty when that is not committed yet. */
  commit: string;
  /** What it is called now, if it is still there. */
  now?: string;
}

/** Oldest first, so that the last for a path is its latest. */
function parseRemovals(output: string): [string, string][] {
  const pairs = output.split("\x01").flatMap((entry) => {
    const commit = entry.slice(0, entry.indexOf("\0"));
    return Array.from(entry.matchAll(/[\0\n]D\0([^\0]+)/g), ([, path = ""]): [string, string] => [path, commit]);
  });
  return pairs.reverse();
}

/** From `--name-status -z`: each removed path, with its new name if it has one. */
function parseChanges(output: string): Map<string, string | undefined> {
  const changes = output.matchAll(/D\0([^\0]+)\0|R\d*\0([^\0]+)\0([^\0]+)\0/g);
  return new Map(Array.from(changes, ([, removed, from, to]) => [removed ?? (from as string), to]));
}

function questionOf(args: GitArguments): string {
  return `${args.join(" ")}\n`;
}

export class PathHistory {
  private state: Remembered | undefined;
  private removed: Map<string, string> | undefined;
  private removedIndex: PathIndex | undefined;
  private readonly changes = new Map<string, Map<string, string | undefined>>();
  private isChanged = false;
  private lookUps = 0;
  /** Git failed or ran out of time, so some answers are missing. */
  private isPartial = false;

  constructor(
    private readonly checkout: Checkout,
    private readonly deadline: number = Number.POSITIVE_INFINITY,
  ) {}

  /** For a hook or an editor, which would rather miss a finding than wait. */
  static hurried(checkout: Checkout): PathHistory {
    return new PathHistory(checkout, performance.now() + HURRIED_MS);
  }

  /** Empty outside git, and before the first commit. */
  get head(): string {
    return this.remembered.head;
  }

  /** Git's output, or "" when it has none. It is remembered, so it may depend only on the commit and `alsoOn`. */
  ask(args: GitArguments, alsoOn: string = ""): string {
    return this.remember(questionOf(args) + alsoOn, () => this.run(args) ?? "");
  }

  /** As `ask`, for output that repeats itself. Undefined when git fails. */
  distinctLines(args: GitArguments): string[] | undefined {
    const distinct = (): string => {
      const output = this.run(args);
      return output === undefined ? "" : JSON.stringify([...new Set(output.split("\n").filter(Boolean))]);
    };
    const answer = this.remember(questionOf(args), distinct);
    return answer === "" ? undefined : JSON.parse(answer);
  }

  /** What `read` makes of a file at a revision. Only that is remembered, under `question`, and not the file's text. */
  readAt(revision: string, path: string, question: string, read: (text: string) => string): string {
    const blob = `${revision}:${path}`;
    return this.remember(`${blob}\n${question}`, () => read(this.run(["cat-file", "blob", blob]) ?? ""));
  }

  /** The revision just before a commit of `Fate`. */
  before(commit: string): string {
    return commit === UNCOMMITTED ? this.head : `${commit}^`;
  }

  /** The latest commit in which `text` came into a file or left it. `isDeep` looks past the recent commits. */
  lastChangeOf(text: string, path: string, isDeep: boolean): string {
    const range = isDeep ? this.head : this.recentRange;
    const args: GitArguments = [
      "log",
      ...MAIN_LINE,
      "-1",
      "-s",
      "--format=%H",
      `-S${text}`,
      range,
      "--",
      `:(literal)${path}`,
    ];
    const isNew = this.remembered.answers[questionOf(args)] === undefined;
    return isNew && this.lookUps++ >= MAX_LOOK_UPS ? "" : this.ask(args).trim();
  }

  /** Files that were removed, and their folders. Some may be there again. */
  get index(): PathIndex {
    this.removedIndex ??= new PathIndex(this.removals.keys());
    return this.removedIndex;
  }

  get removals(): ReadonlyMap<string, string> {
    if (!this.removed) {
      const staged = [...this.changesIn(UNCOMMITTED).keys()].map((path) => [path, UNCOMMITTED] as const);
      this.removed = new Map([...this.remembered.removals, ...staged]);
    }
    return this.removed;
  }

  /** Looks for these paths in the whole history. One search for many costs little more than for one. */
  search(paths: readonly string[]): void {
    const state = this.remembered;
    const known = new Set(state.searched);
    const wanted = [...new Set(paths)].filter((path) => path !== "" && !known.has(path) && !this.removals.has(path));
    // A search that once ran out of time would do so in every hook.
    if (state.isLong && Number.isFinite(this.deadline)) return;
    if (wanted.length === 0 || state.head === "") return;
    for (const some of batches(wanted)) {
      const output = this.run([
        "log",
        ...CHANGES,
        "--diff-filter=D",
        state.head,
        "--",
        ...some.map((path) => `:(literal)${path}`),
      ]);
      if (this.isPartial) [state.isLong, this.isChanged] = [true, true];
      if (output === undefined) return;
      state.removals = [...new Map([...parseRemovals(output), ...state.removals])];
      state.searched.push(...some);
      [this.removed, this.removedIndex, this.isChanged] = [undefined, undefined, true];
    }
    // The new names may have gone too.
    const renamed = wanted.flatMap((path) => this.changesIn(this.removals.get(path) ?? UNCOMMITTED).get(path) ?? []);
    this.search(renamed.filter((path) => !this.checkout.has(path)));
  }

  /** Of a file or folder that is not there. Undefined when it is not known to have been. */
  fateOf(path: string): Fate | undefined {
    const isStillListed = this.checkout.index.endingIn(path).includes(path);
    const fate = isStillListed ? { commit: UNCOMMITTED } : this.recordedFate(path);
    const { repository, stamps, root } = this.checkout;
    // `git add` may yet show it to be a rename.
    if (repository && fate?.commit === UNCOMMITTED) stamps.watchText(relative(root, indexFile(repository)));
    return fate;
  }

  /** As `fateOf`, from the commits and the index alone, which spares a listing of the work tree. */
  recordedFate(path: string, hops: number = 0): Fate | undefined {
    if (!this.index.endingIn(path).includes(path)) return undefined;
    const ofFile = this.removals.get(path);
    const commit = ofFile ?? this.lastRemovalUnder(path);
    const next = ofFile === undefined ? this.movedFolder(path, commit) : this.changesIn(commit).get(path);
    if (next === undefined || hops === MAX_HOPS) return { commit };
    if (this.checkout.has(next)) return { commit, now: next };
    this.search([next]);
    return { commit, now: this.recordedFate(next, hops + 1)?.now };
  }

  /** Keeps what was learnt, where the state folder allows it. */
  save(): void {
    const { state } = this;
    if (!state || !this.isChanged || this.checkout.ctx.leavesNoTrace) return;
    const answers = Object.fromEntries(Object.entries(state.answers).slice(-MAX_ANSWERS));
    catchFailure(() => REMEMBERED.write(this.path, { ...state, answers }));
    this.isChanged = false;
  }

  private get path(): string {
    const { stateDir, identity } = this.checkout.ctx;
    return join(stateDir, "cache", "verify", `${identity.key}.history.json`);
  }

  private remember(key: string, work: () => string): string {
    if (this.head === "") return "";
    const { answers } = this.remembered;
    const answer = answers[key] ?? work();
    if (!this.isPartial && answers[key] === undefined) [answers[key], this.isChanged] = [answer, true];
    return answer;
  }

  private get recentRange(): string {
    const start = this.ask(["rev-list", "--first-parent", `--skip=${RECENT_COMMITS}`, "-1", this.head]).trim();
    return start ? `${start}..${this.head}` : this.head;
  }

  private run(args: GitArguments): string | undefined {
    const { repository, ctx } = this.checkout;
    const left = this.deadline - performance.now();
    const output = repository && left > 0 ? askGit(repository, args, ctx, left) : undefined;
    this.isPartial ||= output === undefined && performance.now() >= this.deadline;
    return output;
  }

  private get remembered(): Remembered {
    this.state ??= this.load();
    return this.state;
  }

  private load(): Remembered {
    const { repository } = this.checkout;
    const fromFiles = repository && readHeadFromFiles(repository);
    const head = (fromFiles ? fromFiles.commit : this.run(["rev-parse", "--quiet", "--verify", "HEAD"])?.trim()) ?? "";
    const depth = repository ? stampOf(join(repository.commonDir, "shallow")) : "";
    const empty = { head, depth, removals: [], searched: [], answers: {} };
    if (head === "") return empty;
    const stored = REMEMBERED.read(this.path);
    const old = stored?.depth === depth && isCommitId(stored.head) ? stored : undefined;
    if (old?.head === head) return old;
    const base = old && this.run(["rev-list", "-1", old.head, `^${head}`]) === "" ? old : undefined;
    const output = this.run(["log", ...CHANGES, base ? `${base.head}..${head}` : `-${RECENT_COMMITS}`, head, "--"]);
    if (output === undefined) return empty;
    this.isChanged = true;
    const removals = [...new Map([...(base?.removals ?? []), ...parseRemovals(output)])];
    return { ...empty, removals, searched: base?.searched ?? [], isLong: old?.isLong };
  }

  private changesIn(commit: string): Map<string, string | undefined> {
    let changes = this.changes.get(commit);
    if (!changes) {
      const { repository } = this.checkout;
      const ask = (renames: string): string => {
        const flags = [renames, "--diff-filter=DR", "--name-status", "-z"];
        if (commit !== UNCOMMITTED) return this.ask(["log", ...MAIN_LINE, "-1", "--format=", ...flags, commit, "--"]);
        return repository
          ? this.ask(["diff-index", "--cached", ...flags, this.head, "--"], stampOf(indexFile(repository)))
          : "";
      };
      // Likeness is judged from old contents, which a partial clone may not hold.
      changes = parseChanges(ask("-M") || (commit === UNCOMMITTED ? "" : ask("-M100%")));
      this.changes.set(commit, changes);
    }
    return changes;
  }

  private lastRemovalUnder(folder: string): string {
    return [...this.removals].findLast(([path]) => path.startsWith(`${folder}/`))?.[1] ?? UNCOMMITTED;
  }

  /** Where most of a folder's files went together. */
  private movedFolder(folder: string, commit: string): string | undefined {
    const own = [...this.changesIn(commit)].filter(([path]) => path.startsWith(`${folder}/`));
    const targets = Map.groupBy(own, ([path, to]) => {
      const rest = path.slice(folder.length);
      return to?.endsWith(rest) ? to.slice(0, -rest.length) : undefined;
    });
    return [...targets].find(([, moved]) => moved.length * 2 > own.length)?.[0];
  }
}
