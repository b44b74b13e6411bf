// Reads the projects from which reminders are learnt, and those on which they are measured.
// A project starts at a line with `#`. A note is `key: text`. A prompt is `> text | needed | also fair`, with commas
// between keys, and concerns no note if it needs none. `\n` and `\t` in its text are a line end and a tab.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface LabelledPrompt {
  text: string;
  /** The keys of the notes that a teammate would mention. */
  needed: string[];
  /** Those, and the ones that would not be wrong. */
  fair: string[];
}

export interface Project {
  /** Each note's text by its key. */
  notes: Map<string, string>;
  prompts: LabelledPrompt[];
}

function parseProject(text: string): Project {
  const notes = new Map(Array.from(text.matchAll(/^(\w+): (.*)/gm), ([, key, note]) => [key, note]));
  const prompts = Array.from(text.matchAll(/^> (.*)/gm), ([, line]) => {
    const [typed, ...labels] = line.replaceAll("\\n", "\n").replaceAll("\\t", "\t").split("|");
    const [needed = [], also = []] = labels.map((keys) => keys.split(/\W+/).filter((key) => notes.has(key)));
    return { text: typed.trim(), needed, fair: [...needed, ...also] };
  });
  return { notes, prompts };
}

export function projectsIn(folder: string): Project[] {
  const names = readdirSync(folder).filter((name) => name.endsWith(".txt"));
  return names.sort().flatMap((name) =>
    readFileSync(join(folder, name), "utf8")
      .split(/^(?=# )/m)
      .map(parseProject),
  );
}

/** The project as it would be with only these of its notes. */
export function withNotes({ prompts }: Project, notes: Project["notes"]): Project {
  const kept = (keys: string[]): string[] => keys.filter((key) => notes.has(key));
  return {
    notes,
    prompts: prompts.map(({ text, needed, fair }) => ({ text, needed: kept(needed), fair: kept(fair) })),
  };
}
