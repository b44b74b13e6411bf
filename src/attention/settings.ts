import { HERMES_HOME } from "../core/hermes-home.ts";
import { integerSetting, numberSetting, type Setting, type SettingOptions, textSetting } from "../core/settings.ts";
import { isYamlMap, type YamlValue } from "../text/yaml.ts";

/** Minutes after local midnight. */
export interface QuietHours {
  start: number;
  end: number;
}

export type BudgetTier = "soon" | "urgent";
export type Budget = Partial<Record<BudgetTier, number>>;

/** Lets `keryx.config.json` hold the setting too. */
function inKeryxConfig(key: string): SettingOptions {
  return { companion: { file: "keryx.config.json", env: "KERYX_CONFIG", key } };
}

function guarded(key: string): SettingOptions {
  return { ...inKeryxConfig(key), guard: "always" };
}

function minuteOf(value: YamlValue | undefined): number | undefined {
  const match = typeof value === "string" ? /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(value.trim()) : null;
  return match ? Number(match[1]) * 60 + Number(match[2]) : undefined;
}

const quietHours: Setting<QuietHours | null> = {
  ...inKeryxConfig("quietHours"),
  key: "keryx.quiet_hours",
  fallback: null,
  summary: "`start` and `end` in local time, between which only urgent cards are pushed.",
  expects: "a map with `start` and `end` as HH:MM",
  read(value) {
    const [start, end] = isYamlMap(value) ? [minuteOf(value.start), minuteOf(value.end)] : [];
    return start === undefined || end === undefined ? undefined : { start, end };
  },
};

const budget: Setting<Budget> = {
  ...inKeryxConfig("interruptBudget.perTierPerDay"),
  key: "keryx.interrupt_budget",
  fallback: {},
  summary: "The most pushes in a day, for `soon` (or `4`) and `urgent` (or `5`). No limit by default.",
  expects: "a map of numbers of 0 or more",
  read(value) {
    if (!isYamlMap(value)) return undefined;
    const caps: Budget = {};
    for (const [tier, written] of [
      ["soon", value.soon ?? value[4]],
      ["urgent", value.urgent ?? value[5]],
    ] as const) {
      if (written === undefined || written === null) continue;
      if (typeof written !== "string" || !(Number(written) >= 0)) return undefined;
      caps[tier] = Number(written);
    }
    return caps;
  },
};

export const KERYX = {
  backend: textSetting(
    "keryx.backend",
    "auto",
    "The board: `embedded`, `hermes`, or `auto`, which is Hermes once its `keryx` plugin is installed.",
    { ...guarded("backend"), choices: ["auto", "embedded", "hermes"] },
  ),
  board: textSetting("keryx.board", "keryx", "The name of the Hermes Kanban board.", guarded("board")),
  assignee: textSetting(
    "keryx.default_assignee",
    "default",
    "The Hermes profile that runs cards.",
    guarded("defaultAssignee"),
  ),
  hermesBin: textSetting("keryx.hermes_bin", "hermes", "The Hermes program.", guarded("hermesBin")),
  hermesHome: HERMES_HOME,
  notifyTarget: textSetting(
    "keryx.notify_target",
    null,
    "Where interrupts and digests are sent.",
    guarded("notifyTarget"),
  ),
  quietHours,
  budget,
  warmingApprovals: integerSetting("keryx.warming_approvals", 3, "Approvals that make a class `warming`.", {
    ...guarded("bandThresholds.warmingApprovals"),
    min: 1,
    max: 100,
  }),
  trustedApprovals: integerSetting("keryx.trusted_approvals", 10, "Approvals that make a class `trusted`.", {
    ...guarded("bandThresholds.trustedApprovals"),
    min: 1,
    max: 100,
  }),
  maxOverrideRate: numberSetting(
    "keryx.max_override_rate",
    0.15,
    "The share of overrides that a `trusted` class may have.",
    { ...guarded("bandThresholds.maxOverrideRate"), max: 1 },
  ),
};
