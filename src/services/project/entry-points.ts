// A folder's own named commands and scripts, and what each of them comes to run.
import { join, posix } from "node:path";
import { shellNeedsSecret } from "./ci/secrets.ts";
import { type SimpleCommand, simpleCommands } from "./ci/shell.ts";
import { ships } from "./ci/shipping.ts";
import { withoutLauncher } from "./ci/tools.ts";
import type { ProjectCommand } from "./facts.ts";
import type { ProjectFiles } from "./project-files.ts";
import { roleOfName } from "./roles.ts";
import { scriptCommand } from "./script-file.ts";

const SCRIPT_FOLDERS = ["bin", "script", "scripts"];
const SCRIPT_NAME = /^[\w-]+(?:\.(?:sh|bash))?$/;
const SCRIPT_PATH = /^(?:\.\/)?(?:\.?\w[\w.-]*\/)*[\w-]+(?:\.(?:sh|bash|py))?$/;
const MAX_SCRIPTS = 60;
const MAX_REACHED = 200;
const MAX_LINES = 300;

/** How each runner is called. What follows are the names of its commands. */
const CALLS: [runner: string, RegExp][] = [
  [
    "npm",
    /^(?:(?:npm|pnpm|yarn|bun)(?: -s| --silent| -w)? run(?:-script)?(?: -s| --silent| --if-present)?|node --run|npm(?= test)|pnpm|yarn) (\S+)(?!.* --(?:filter|workspace|prefix)[ =])/,
  ],
  ["npm", /^(?:run-[sp]|npm-run-all) (.*)/],
  ["make", /^make (?!.*(?:-C|--directory|-f)[ =])(.*)/],
  ["just", /^just (.*)/],
  ["task", /^task (.*)/],
  ["mise", /^mise (?:run |r )?(\S+)/],
  ["rake", /^rake (.*)/],
  ["composer", /^composer (?:run(?:-script)? )?(\S+)/],
  ["deno", /^deno task (\S+)/],
  ["mix", /^mix (\S+)/],
  ["poe", /^poe (\S+)/],
  ["tox", /^tox .*?-e ?(\S+)/],
  ["nox", /^nox .*?(?:-s|--sessions?) (.*)/],
];

/** Everything that runs when some commands do. */
export interface Reach {
  named: Set<ProjectCommand>;
  /** The commands that call nothing of the project's own. */
  others: SimpleCommand[];
}

export class EntryPoints {
  private readonly byName = new Map<string, ProjectCommand>();
  private readonly scripts = new Map<string, ProjectCommand | undefined>();

  private readonly bodies = new Map<ProjectCommand, SimpleCommand[]>();
  private readonly reaches = new Map<ProjectCommand, Reach>();

  constructor(
    private readonly folder: string,
    private readonly named: readonly ProjectCommand[],
    private readonly files: ProjectFiles,
  ) {
    for (const command of named) this.byName.set(`${command.runner} ${command.name}`, command);
  }

  /** The named commands, then the scripts in the usual folders whose names tell their job. */
  all(): ProjectCommand[] {
    const scripts = SCRIPT_FOLDERS.flatMap((folder) =>
      this.files
        .matching(join(this.folder, folder), SCRIPT_NAME)
        .filter((name) => roleOfName(posix.parse(name).name)?.fit === "exact")
        .flatMap((name) => this.script(`${folder}/${name}`) ?? []),
    );
    return [...this.named, ...scripts];
  }

  private script(path: string): ProjectCommand | undefined {
    const file = join(this.folder, path);
    if (!this.scripts.has(path) && this.scripts.size < MAX_SCRIPTS && this.files.has(file)) {
      this.scripts.set(
        path,
        this.files.readIfUsable(file, (text) => scriptCommand(path, text)),
      );
    }
    return this.scripts.get(path);
  }

  /** Whether a command's program is in a `bin/` that only CI has filled. */
  isInstalledByCi(command: string): boolean {
    const program = /^(?:\.\/)?bin\/\S+/.exec(command)?.[0];
    return program !== undefined && !this.files.has(join(this.folder, program));
  }

  /** Some runners take `test:*` for every command whose name starts so. */
  private find(runner: string, name: string): ProjectCommand[] {
    const start = /^["']?([\w:.-]+)\*+["']?$/.exec(name)?.[1];
    if (start === undefined) return [this.byName.get(`${runner} ${name}`) ?? []].flat();
    return this.named.filter((command) => command.runner === runner && command.name.startsWith(start));
  }

  /** The project's own commands that a command line starts. */
  calledBy(words: readonly string[]): ProjectCommand[] {
    const [program = "", verb, name] = words;
    const own = verb === "run" && this.byName.get(`${program} ${name}`);
    if (own) return [own];
    const line = withoutLauncher(words);
    const called = CALLS.flatMap(([runner, call]) => {
      const names = call.exec(line)?.[1]?.split(/[ ,]/) ?? [];
      return names.flatMap((one) => this.find(runner, one));
    });
    const isScript = SCRIPT_PATH.test(program) && /[/.]/.test(program) && !/^\.\/(?:gradlew|mvnw)$/.test(program);
    return called.length === 0 && isScript ? [this.script(posix.normalize(program)) ?? []].flat() : called;
  }

  private commandsIn(command: ProjectCommand): SimpleCommand[] {
    const { runner, body = "" } = command;
    // Each line of a recipe starts again in the runner's folder.
    const parts = () => (["make", "just", "task"].includes(runner) ? body.split("\n", MAX_LINES) : [body]);
    return this.bodies.getOrInsertComputed(command, () =>
      parts()
        .flatMap((part) => simpleCommands(part))
        .slice(0, MAX_LINES),
    );
  }

  reach(start: readonly ProjectCommand[]): Reach {
    const named = new Set(start);
    const others: SimpleCommand[] = [];
    const follow = (commands: ProjectCommand[]): void => {
      for (const command of commands) if (named.size < MAX_REACHED) named.add(command);
    };
    for (const command of named) {
      const { runner, needs = [] } = command;
      follow(needs.flatMap((name) => this.find(runner, name)));
      for (const simple of this.commandsIn(command)) {
        const called = simple.folder === "." ? this.calledBy(simple.words) : [];
        follow(called);
        if (called.length === 0) others.push(simple);
      }
    }
    return { named, others };
  }

  reachOf(command: ProjectCommand): Reach {
    return this.reaches.getOrInsertComputed(command, () => this.reach([command]));
  }

  /** Whether running it could deploy or publish something, or takes a secret. */
  isUnsafe(command: ProjectCommand): boolean {
    const { named, others } = this.reachOf(command);
    const isRisky = ({ name, runner, body = "" }: ProjectCommand): boolean =>
      (runner === "script" ? ships([name]) : shellNeedsSecret(body)) || /(?:^|[-_:])(?:deploy|publish)$/.test(name);
    return [...named].some(isRisky) || others.some(({ words }) => ships(words));
  }
}
