import { shellWord } from "../../text/shell-word.ts";
import { everyMinutes, type Job, type JobKey, jobName } from "./job.ts";

const HOUR = 60;
const DAY = 24 * HOUR;

function everyNth(step: number): string {
  return step === 1 ? "*" : `*/${step}`;
}

/** Cron counts from the start of each hour, day or month, so other steps are rounded down or run unevenly. */
export function cronSchedule(minutes: number): { fields: string; isExact: boolean } {
  if (minutes < HOUR) return { fields: `${everyNth(minutes)} * * * *`, isExact: HOUR % minutes === 0 };
  const [hours, days] = [Math.floor(minutes / HOUR), Math.floor(minutes / DAY)];
  if (days > 0) return { fields: `0 0 ${everyNth(days)} * *`, isExact: minutes === DAY };
  return { fields: `0 ${everyNth(hours)} * * *`, isExact: minutes % HOUR === 0 && 24 % hours === 0 };
}

/**
 * Cron ends the command at a bare `%`, and its versions disagree on `\%` and `\\`. So `\%` stands outside the quotes,
 * where the shell reads it the same either way, and empty quotes part any two backslashes.
 */
export function cronWord(text: string): string {
  const quote = (part: string): string => shellWord(part).replace(/\\(?=\\)/g, "\\''");
  return text === "" ? "''" : text.replace(/[^%]+|%/g, (part) => (part === "%" ? "\\%" : quote(part)));
}

export function cronLine(job: Job): string {
  const variables = Object.entries(job.env).map(([name, value]) => `${name}=${cronWord(value)}`);
  const command = [...variables, ...job.argv.map(cronWord)].join(" ");
  const { fields } = cronSchedule(everyMinutes(job));
  return `${fields} cd ${cronWord(job.folder)} && ${command} >/dev/null 2>&1 # ${jobName(job)} # ${job.tag}`;
}

/** A line with the tag and no name is the Python Perseus's, and is known by its output. */
export function isLineOf(key: JobKey, line: string): boolean {
  if (line.trimStart().startsWith("#") || !line.trimEnd().endsWith(`# ${key.tag}`)) return false;
  if (line.includes(`# ${key.tag}-`)) return line.includes(`# ${jobName(key)} `);
  return [key.subject, shellWord(key.subject)].some((word) => line.includes(` --output ${word} `));
}

/** Puts `line` where the first line to go was, or else at the end. Every other line stays as it is. */
export function editCrontab(table: string, goes: (line: string) => boolean, line?: string): string {
  const lines = table === "" ? [] : table.replace(/\n$/, "").split("\n");
  const at = lines.findIndex(goes);
  if (at < 0 && line === undefined) return table;
  const kept = lines.filter((old) => !goes(old));
  if (line !== undefined) kept.splice(at < 0 ? kept.length : at, 0, line);
  return kept.map((text) => `${text}\n`).join("");
}
