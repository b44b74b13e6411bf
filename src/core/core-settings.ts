import {
  booleanSetting,
  gateSetting,
  integerSetting,
  listSetting,
  mapSetting,
  numberSetting,
  pathSetting,
  recordsSetting,
  textSetting,
} from "./settings.ts";

export const POWER_USER_PROFILES = ["power-user", "development"];

const MEBIBYTE = 1024 * 1024;

/** The settings that the language itself reads, or that several features share. */
export const CORE = {
  profile: textSetting(
    "permissions.profile",
    "balanced",
    "`power-user` (or `development`) turns on every gate but `allow_outside_workspace`. Other names leave them off, and a gate's own key beats the profile.",
    { guard: (value) => POWER_USER_PROFILES.includes(String(value).toLowerCase()) },
  ),
  allowQueryShell: gateSetting("render.allow_query_shell", "Let `@query` and `@if query(…)` run commands.", {
    powerUser: true,
  }),
  allowRemote: gateSetting(
    "render.allow_remote_services_health",
    "Let directives contact hosts other than this machine.",
    {
      powerUser: true,
    },
  ),
  allowOutside: gateSetting(
    "render.allow_outside_workspace",
    "Let directives, packs and renders use paths outside the workspace. For a config file that links out, only the global setting counts.",
  ),
  commitPersonal: booleanSetting(
    "render.commit_personal",
    false,
    "Write personal results, such as checkpoints and `@git`, into files that git would commit.",
    { guard: "when-on" },
  ),
  shell: textSetting("render.shell", null, "The shell for commands. By default `bash`, else `sh`, else `cmd`.", {
    guard: "always",
  }),
  queryTimeout: numberSetting("render.query_timeout_s", 30, "Seconds that a `@query` may take.", {
    min: 0.01,
    max: 3600,
  }),
  maxQueryBytes: integerSetting("render.max_query_bytes", 262_144, "Output at which a `@query` is stopped.", {
    min: 1,
    max: 16 * MEBIBYTE,
  }),
  maxIncludeDepth: integerSetting("render.max_include_depth", 5, "How deep `@include` may nest.", { max: 32 }),
  parallel: booleanSetting("render.parallel_queries", true, "Run independent slow directives side by side."),
  maxParallel: integerSetting("render.max_parallel", 16, "How many slow directives may run at once.", {
    min: 1,
    max: 64,
  }),
  cacheDir: pathSetting("render.cache_dir", "$P/cache", "Where `@cache` keeps results. Safe to delete."),
  persistTtl: integerSetting(
    "render.persist_cache_ttl_s",
    3600,
    "Seconds that `@cache persist` and `@cache fingerprint` last.",
  ),
  memoryStore: pathSetting("memory.store", "$P/memory", "Where narratives and the vault are kept."),
  aliases: mapSetting(
    "directives.aliases",
    'Short names, as `"@short": "@directive"`. Chains resolve; cycles and built-in names are ignored.',
  ),
  redactionEnabled: booleanSetting("redaction.enabled", true, "Mask secrets in results and stored records.", {
    guard: "when-off",
  }),
  redactionDefaults: booleanSetting("redaction.include_defaults", true, "Use the built-in rules.", {
    guard: "when-off",
  }),
  redactionPatterns: recordsSetting(
    "redaction.patterns",
    "More rules, each with `name`, `pattern` and an optional `replacement`. Text from another project's conversation is masked by that project's rules too, and held back if one cannot be used.",
    { additive: true, protects: /^(redac|mask)|(^|\.)(patterns?|regexe?s?)$/ },
  ),
  envDenyList: listSetting("env.deny_list", [], "More globs for the names of variables that are never shown.", {
    additive: true,
    protects: /^env\..*(deny|block|hid)/,
  }),
};
