import { shellWord } from "../../../text/shell-word.ts";
import { jsonTable, type Table, tableAt, textsIn } from "../facts.ts";

export interface CmakeCommands {
  configure: string;
  build: string;
  test: string;
}

const MAX_PRESETS = 200;
/** The names of a preset for everyday work, best first. */
const EVERYDAY = [/^default$/i, /^dev/i, /^debug$/i, /debug/i, /^/];

/** Those that anyone can use on any system, each with what it inherits. */
function usable(list: unknown): Table[] {
  const all = [list].flat().slice(0, MAX_PRESETS);
  const byName = new Map(all.map((preset) => [tableAt(preset).name, tableAt(preset)]));
  const withInherited = (own: Table): Table => {
    const line = new Set([own]);
    for (const { inherits } of line) for (const name of textsIn(inherits)) line.add(byName.get(name) ?? own);
    return { ...Object.assign({}, ...[...line].reverse()), hidden: own.hidden };
  };
  return [...byName.values()]
    .map(withInherited)
    .filter(({ name, hidden, condition }) => typeof name === "string" && !hidden && !condition);
}

/** The folder that a preset builds in, unless that depends on the machine. */
function buildFolder({ name, binaryDir }: Table): string | undefined {
  const folder = textsIn(binaryDir)[0]
    ?.replace(/^\$\{sourceDir\}\//, "")
    .replace(/\$\{presetName\}/g, () => String(name));
  return folder && !folder.includes("$") ? shellWord(folder) : undefined;
}

/** From `CMakePresets.json`. Undefined when no preset tells all three. */
export function presetCommands(text: string): CmakeCommands | undefined {
  const { configurePresets, buildPresets, testPresets } = jsonTable(text);
  const [configures = [], builds = [], tests = []] = [configurePresets, buildPresets, testPresets].map(usable);
  const flag = (preset: Table | undefined): string | undefined =>
    preset && `--preset ${shellWord(String(preset.name))}`;
  for (const preset of EVERYDAY.flatMap((pattern) => configures.filter(({ name }) => pattern.test(String(name))))) {
    const follows = ({ configurePreset }: Table): boolean => configurePreset === preset.name;
    const folder = buildFolder(preset);
    const build = flag(builds.find(follows)) ?? folder;
    const test = flag(tests.find(follows)) ?? (folder && `--test-dir ${folder}`);
    if (build && test)
      return { configure: `cmake ${flag(preset)}`, build: `cmake --build ${build}`, test: `ctest ${test}` };
  }
  return undefined;
}
