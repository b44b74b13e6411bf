import { basename, isAbsolute, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { displayPath, findWorkspace } from "../../core/workspace.ts";
import { readNarrative } from "../../memory/narrative/store.ts";
import { surveyCatalogue } from "../../skills/catalogue/store.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { isFolder } from "../../system/files.ts";
import { capLines, plural, quoted } from "../../text/markdown.ts";
import { inert, inertLine, wikilink } from "../../text/obsidian.ts";
import { sha256 } from "../../text/scalars.ts";
import { formatDay, parseTimestamp } from "../../text/time.ts";
import { writeBlock } from "./blocks.ts";
import { type ExportedNote, exportedNotes } from "./exported-notes.ts";
import type { indexCommand } from "./feature.ts";
import { lockVault, openVault, type Vault, vaultPath } from "./vault.ts";

const MAX_LINKS = 1000;
const MAX_NARRATIVE_LINES = 400;
const KINDS = { skill: "Skills", agent: "Agents" } as const;

interface Page {
  path: string;
  heading: string;
  content: string;
}

/** Gives file names that are safe on every system and in a link. The first to ask keeps the plain name. */
function namer(): (name: string, identity: string) => string {
  const taken = new Set<string>();
  return (name, identity) => {
    const safe = name
      .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-")
      .slice(0, 60)
      .toWellFormed();
    const plain = safe.replace(/^[.-]+|[.-]+$/g, "") || "unnamed";
    const isFree = !taken.has(plain.toLowerCase()) && !/^(?:con|prn|aux|nul|com\d|lpt\d|readme)$/i.test(plain);
    taken.add(plain.toLowerCase());
    return `${isFree ? plain : `${plain}-${sha256(identity).slice(0, 6)}`}.md`;
  };
}

function skillPages(vault: Vault, ctx: Context): Page[] {
  const entries = surveyCatalogue(ctx).entries();
  const shown = (text: string, maxLength?: number): string => inertLine(ctx.redact(text), maxLength);
  const indexPath = join(vault.skills, "Installed.md");
  const pages: Page[] = [];
  const lists = Object.entries(KINDS).map(([kind, title]) => {
    const fileName = namer();
    const links = entries
      .filter((entry) => entry.kind === kind)
      .map(({ name, description, category, scope, path: source }) => {
        const path = join(vault.skills, title, fileName(ctx.redact(name), source));
        const facts = [
          `- Scope: ${scope}`,
          ...(category ? [`- Category: ${shown(category)}`] : []),
          `- File: ${shown(displayPath(source, ctx.home))}`,
          `- Listed in ${wikilink(vaultPath(vault, indexPath), "Installed")}`,
        ];
        pages.push({ path, heading: shown(name), content: `${quoted(shown(description))}\n\n${facts.join("\n")}` });
        return `- ${wikilink(vaultPath(vault, path), ctx.redact(name))} ${shown(description, 120)}`.trimEnd();
      });
    return `## ${title}\n\n${capLines(links.sort(), MAX_LINKS).join("\n") || "None."}`;
  });
  return [...pages, { path: indexPath, heading: "Installed skills and agents", content: lists.join("\n\n") }];
}

function narrativeOf(folder: string, ctx: Context): string {
  return (isAbsolute(folder) && warnOnFailure(ctx, () => readNarrative(ctx.inWorkspace(folder)))?.body.trim()) || "";
}

/** Oldest first, so that a project keeps its note's name when a namesake appears. */
function notesByProject(vault: Vault, ctx: Context): Map<string, ExportedNote[]> {
  const notes = exportedNotes(vault, ctx).filter(({ folder }) => folder !== "");
  const projects = new Map<string, string>();
  for (const folder of new Set(notes.map((note) => note.folder))) {
    const isHere = isAbsolute(folder) && isFolder(folder);
    projects.set(folder, isHere ? findWorkspace(folder, ctx.home, ctx.stateDir) : folder);
  }
  notes.sort((a, b) => (a.created < b.created ? -1 : a.created > b.created ? 1 : 0));
  return Map.groupBy(notes, ({ folder }) => projects.get(folder) ?? folder);
}

function projectPages(vault: Vault, ctx: Context): Page[] {
  const projects = notesByProject(vault, ctx);
  if (!projects.has(ctx.workspace) && narrativeOf(ctx.workspace, ctx)) projects.set(ctx.workspace, []);
  const fileName = namer();
  return Array.from(projects, ([folder, notes]) => {
    const name = ctx.redact(basename(folder.replaceAll("\\", "/")));
    const narrative = inert(ctx.redactorFor(folder)(narrativeOf(folder, ctx)));
    const links = notes.toReversed().map(({ path, title, created, assistant }) => {
      const link = wikilink(vaultPath(vault, path), ctx.redact(title));
      const time = parseTimestamp(created, ctx.zone);
      return `- ${time === undefined ? inertLine(created) : formatDay(time, ctx.zone)} ${link} (${inertLine(assistant)})`;
    });
    const content = [
      `Folder: ${inertLine(ctx.redact(folder))}`,
      narrative && `## Narrative\n\n${quoted(capLines(narrative.split("\n"), MAX_NARRATIVE_LINES, "").join("\n"))}`,
      links.length > 0 && `## Conversations\n\n${capLines(links, MAX_LINKS).join("\n")}`,
    ];
    const path = join(vault.projects, fileName(name, folder));
    return { path, heading: inertLine(name), content: content.filter(Boolean).join("\n\n") };
  });
}

export function index(args: ArgsOf<typeof indexCommand>, ctx: Context): Report {
  const vault = openVault(args.vault, ctx);
  return lockVault(vault, ctx, () => {
    const skills = skillPages(vault, ctx);
    const projects = projectPages(vault, ctx);
    const data = { vault: vault.root, projects: projects.length, skills: skills.length - 1, changed: 0, failed: 0 };
    for (const { path, heading, content } of [...skills, ...projects]) {
      const isChanged = warnOnFailure(ctx, () => writeBlock(path, heading, content, ctx));
      if (isChanged) data.changed++;
      else if (isChanged === undefined) data.failed++;
    }
    const indexed = `${plural(data.projects, "project")} and ${plural(data.skills, "skill or agent", "skills and agents")}`;
    return {
      data,
      exitCode: data.failed > 0 ? 1 : 0,
      text: () => `Indexed ${indexed}: ${plural(data.changed, "note")} changed.`,
    };
  });
}
