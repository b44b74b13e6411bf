import type { Fate } from "../../board/fate.ts";
import type { Option } from "../../cards/schemas.ts";
import { trueReversibility } from "../../cards/vocabulary.ts";
import type { Row } from "../listings.ts";

export type Tone = "" | "accent" | "good" | "warn" | "bad";
export type Label = [text: string, tone: Tone];

const REVERSIBILITY: Record<Option["reversibility"], Label> = {
  read_only: ["Changes nothing", "good"],
  reversible: ["Can be undone", "good"],
  compensable: ["Can only be corrected", "warn"],
  irreversible: ["Cannot be undone", "bad"],
};
const FLOORS = { money: "Spends money", destructive: "Destroys data", credential_gate: "Needs credentials" };
const FATES: Record<Fate, Label> = {
  approved: ["You approved", ""],
  silent: ["Ran silently", "accent"],
  defaulted: ["Ran by default", "warn"],
  dismissed: ["Dismissed", ""],
  irrelevant: ["No longer relevant", ""],
  expired: ["Expired", ""],
  withdrawn: ["Withdrawn", ""],
  replaced: ["Replaced by a copy", ""],
};

export const BAND_TONES = { cold: "", warming: "warn", trusted: "good" } as const;
export const URGENCY_TONES = { urgent: "bad", soon: "warn", normal: "", low: "" } as const;

export function riskLabels(option: NonNullable<Row["risk"]> & Partial<Option>): Label[] {
  const labels: Label[] = (option.absolute_floor ?? []).map((floor) => [FLOORS[floor] ?? floor, "bad"]);
  labels.push(REVERSIBILITY[trueReversibility(option)] ?? [option.reversibility, "bad"]);
  if (option.blast_radius === "external") labels.push(["Affects others", "warn"]);
  return labels;
}

export function graveLabels(option: NonNullable<Row["risk"]>): Label[] {
  return riskLabels(option).filter(([, tone]) => tone === "bad");
}

/** Where a card that no longer waits has got to. */
export function stateLabel(status: Row["status"], fate: Fate | null | undefined): Label {
  if (status === "running") return ["Running", "accent"];
  if (status !== "done" && status !== "archived") return [status === "ready" ? "Queued" : capital(status), "accent"];
  return fate ? FATES[fate] : [capital(status), ""];
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function sentence(text: string): string {
  return capital(/[.!?]$/.test(text) ? text : `${text}.`);
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as `in 40 min` or `3 h ago`. */
export function relative(time: number, now: number): string {
  const minutes = Math.round(Math.abs(time - now) / 60_000);
  if (minutes < 1) return "now";
  const hours = Math.round(minutes / 60);
  const span = minutes < 60 ? `${minutes} min` : hours < 36 ? `${hours} h` : plural(Math.round(hours / 24), "day");
  return time > now ? `in ${span}` : `${span} ago`;
}
