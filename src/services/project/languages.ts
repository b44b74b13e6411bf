/** Languages that share their build tools. */
export type Family = keyof typeof LANGUAGES;

/** They count for C or for C++, whichever has more files. */
const HEADERS = "C headers";

const LANGUAGES = {
  js: { TypeScript: "ts tsx mts cts", JavaScript: "js jsx mjs cjs", Vue: "vue", Svelte: "svelte", Astro: "astro" },
  python: { Python: "py" },
  go: { Go: "go" },
  rust: { Rust: "rs" },
  ruby: { Ruby: "rb" },
  jvm: { Java: "java", Kotlin: "kt", Scala: "scala", Groovy: "groovy", Clojure: "clj cljc" },
  dotnet: { "C#": "cs", "F#": "fs", "Visual Basic": "vb" },
  php: { PHP: "php" },
  c: { C: "c", [HEADERS]: "h", "C++": "cc cpp cxx hpp hh hxx", CUDA: "cu", "Objective-C": "mm" },
  zig: { Zig: "zig" },
  elixir: { Elixir: "ex", Erlang: "erl" },
  swift: { Swift: "swift" },
  dart: { Dart: "dart" },
  other: {
    Starlark: "bzl",
    Lua: "lua",
    Haskell: "hs",
    OCaml: "ml",
    Julia: "jl",
    R: "R",
    Perl: "pm",
    Solidity: "sol",
    Terraform: "tf",
  },
  shell: { Shell: "sh bash zsh", PowerShell: "ps1 psm1" },
};

const FAMILIES = new Map<string, Family>();
const BY_EXTENSION = new Map<string, string>();
for (const [family, languages] of Object.entries(LANGUAGES)) {
  for (const [language, extensions] of Object.entries(languages)) {
    FAMILIES.set(language, family as Family);
    for (const extension of extensions.split(" ")) BY_EXTENSION.set(extension, language);
  }
}

/** A language other than the main one is named when it has this share of the files. */
const MIN_SHARE = 0.1;
const MAX_LANGUAGES = 4;

export function familyOf(language: string): Family | undefined {
  return FAMILIES.get(language);
}

export function languageOf(fileName: string): string | undefined {
  const language = BY_EXTENSION.get(fileName.slice(fileName.lastIndexOf(".") + 1 || fileName.length));
  return language && !/^\.|\.(?:min|d|config)\.\w+$|^(?:setup|conftest|noxfile)\.py$/.test(fileName)
    ? language
    : undefined;
}

/** The main language, then the others by name, so that ordinary commits do not reorder them. */
export function mainLanguages(counts: ReadonlyMap<string, number>): string[] {
  const sizes = new Map(counts);
  const owner = (sizes.get("C++") ?? 0) > (sizes.get("C") ?? 0) ? "C++" : "C";
  if (sizes.delete(HEADERS)) sizes.set(owner, (counts.get(owner) ?? 0) + (counts.get(HEADERS) ?? 0));
  const all = [...sizes].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
  // Nearly every project has scripts, so they count only where they are most of it.
  const ranked = all.filter(([language], place) => familyOf(language) !== "shell" || place === 0);
  const total = ranked.reduce((sum, [, count]) => sum + count, 0);
  const [main, ...others] = ranked.filter(([, count], place) => place === 0 || count >= total * MIN_SHARE);
  return main
    ? [
        main[0],
        ...others
          .slice(0, MAX_LANGUAGES - 1)
          .map(([language]) => language)
          .sort(),
      ]
    : [];
}
