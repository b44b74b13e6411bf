export const LOG = "~/.perseus/pythia_log.jsonl";

export const skillPath = (name) => `~/.hermes/skills/${name}/SKILL.md`;

export function skill(name, description, more = "", body = "") {
  return { [skillPath(name)]: `---\nname: ${name}\ndescription: ${description}\n${more}\n---\n${body}` };
}

export function log(...entries) {
  const lines = entries.map((entry) => JSON.stringify({ version: 1, timestamp: "2026-05-17T09:00:00Z", ...entry }));
  return { [LOG]: `${lines.join("\n")}\n` };
}

export async function suggested(box, task, ...flags) {
  return JSON.parse((await box.perseus(["suggest", "--json", "--no-log", task, ...flags])).stdout);
}

export async function namesFor(box, task, ...flags) {
  return (await suggested(box, task, ...flags)).approaches.map(({ name }) => name);
}
