import { resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { ASSISTANTS, type Assistant, userPath } from "../../services/assistants/store.ts";
import { isInside, realPath } from "../../system/files.ts";
import { decodeText } from "../../text/decode.ts";
import { removeManagedBlock } from "../../text/managed-block.ts";
import { type Adapter, builtIn } from "./adapters.ts";
import { Disk } from "./disk.ts";
import { BLOCK } from "./instruction-files.ts";
import type { Scan } from "./read-sources.ts";
import type { SettingsEntry } from "./settings/entries.ts";

// `--user` is the same sync, with the state folder for its sources and the home folder for its workspace.

function fromHome(paths: readonly string[] | undefined): string[] {
  return (paths ?? []).map((path) => path.slice("~/".length));
}

function userAdapter(assistant: Assistant): Adapter {
  const adapter = builtIn(assistant);
  const { agents, skills, commands, context, mcp } = assistant;
  const { user: { rules, hasNoRules } = {}, permissions, hooks } = adapter;
  const servers = mcp.user[0] ? mcp : (mcp.others?.find(({ isList }) => !isList) ?? mcp);
  const [skillsOutputDir, ...skillsAlsoRead] = fromHome(skills.user);
  const [rulesFolder] = fromHome(rules ? [rules] : []);
  // Those that keep a project's agents among its rules keep a person's there too.
  const [outputDir = adapter.outputDir && rulesFolder] = fromHome(agents?.user);
  return {
    ...adapter,
    isPersonal: true,
    outputDir,
    skillsOutputDir,
    skillsAlsoRead,
    commandsOutputDir: adapter.commandsAs ? undefined : fromHome(commands?.user)[0],
    commandsAs: commands?.user[0] ? adapter.commandsAs : "skills",
    instructionsOutputDir: rulesFolder,
    instructionsAlsoRead: [],
    contextFile: rules || hasNoRules ? undefined : fromHome(context.user)[0],
    context: undefined,
    ignoreFile: undefined,
    permissions: permissions && { ...permissions, project: fromHome(permissions.user), user: [] },
    hooks: hooks && { ...hooks, project: fromHome(hooks.user), guard: undefined },
    // Copilot runs only a project's hooks from Claude Code's settings.
    teamHooks: adapter.teamHooks && { ...adapter.teamHooks, runsThoseOf: undefined },
    mcp: { ...(servers === mcp ? adapter.mcp : adapter.otherMcp?.[0]), files: fromHome(servers.user) },
    otherMcp: [],
  };
}

export function userAdapters(): Adapter[] {
  return ASSISTANTS.map(userAdapter);
}

/** Each assistant's folder is wherever its variable has moved it. */
export function homeDisk(ctx: Context): Disk {
  const folders = ASSISTANTS.flatMap((assistant) =>
    assistant.detect.user.map((path): [string, string] => {
      const asked = path === assistant.home?.replaces ? `${path}/` : path;
      return [path.slice("~/".length), resolve(userPath(assistant, asked, ctx))];
    }),
  );
  const all: [string, string][] = [[".perseus", ctx.stateDir], ...folders];
  return new Disk(ctx.inWorkspace(ctx.home), new Map(all.map(([name, path]) => [name, realPath(path)])));
}

export function fromAnywhere(path: string, ctx: Context): string {
  const home = [ctx.home, realPath(ctx.home)].find((each) => isInside(each, path));
  return home ? `~/${displayPath(path, home)}` : path;
}

/** An assistant reads these paths from any project, so each says where it starts. */
export function withWholePaths({ sources, settings, problems }: Scan, ctx: Context): Scan {
  const folder = fromAnywhere(ctx.stateDir, ctx);
  const whole = <T extends object>(kinds: T): T =>
    Object.fromEntries(
      Object.entries(kinds).map(([kind, items]) => [
        kind,
        items.map((item: { file: string }) => ({ ...item, file: `${folder}/${item.file}` })),
      ]),
    ) as T;
  for (const { details } of problems)
    if (details.place?.file) details.place.file = `${folder}/${displayPath(details.place.file, ctx.workspace)}`;
  return { sources: whole(sources), settings: whole(settings), problems };
}

/** OpenCode reads Claude Code's personal file only until it has one of its own. Its settings can bring that back. */
export function unhidingEntries({ user, contextFile, permissions }: Adapter, disk: Disk): SettingsEntry[] {
  const textOf = (path: string): string =>
    decodeText(removeManagedBlock(disk.read(disk.resolve(path))?.bytes ?? new Uint8Array(), BLOCK, path)).trim();
  const [hidden] = fromHome(user?.hides ? [user.hides] : []);
  if (!hidden || !contextFile || textOf(contextFile) !== "" || textOf(hidden) === "") return [];
  return [{ files: permissions?.project ?? [], key: ["instructions"], value: `~/${hidden}` }];
}
