// The environments of tox and the sessions of nox.
import { shellWord } from "../../../text/shell-word.ts";
import { type ProjectCommand, type Table, tableAt, textsIn } from "../facts.ts";

function toxEnvironment(name: string, body: string, tox: string, source: string): ProjectCommand {
  return {
    name,
    command: `${tox} -e ${shellWord(name)}`,
    source,
    runner: "tox",
    body: body.replace(/\{posargs:?([^{}]*)\}/g, "$1").replace(/\{[^{}]*\}/g, "$$X"),
  };
}

export function toxEnvironments(settings: Table, tox: string, source: string): ProjectCommand[] {
  return Object.entries(tableAt(settings, "env")).map(([name, environment]) => {
    const lines = [tableAt(environment).commands].flat().map((words) => textsIn(words).join(" "));
    return toxEnvironment(name, lines.join("\n"), tox, source);
  });
}

export function toxIniEnvironments(text: string, tox: string): ProjectCommand[] {
  return text.split(/^(?=\[)/m).flatMap((section) => {
    const name = /^\[testenv:([\w.-]+)\]/.exec(section)?.[1];
    const body = /^commands[ \t]*=(.*(?:\n[ \t].*)*)/m.exec(section)?.[1] ?? "";
    return name ? [toxEnvironment(name, body, tox, "tox.ini")] : [];
  });
}

export function noxSessions(text: string, nox: string): ProjectCommand[] {
  return text.split(/^(?=@(?:nox\.)?session\b)/m).flatMap((part) => {
    const definition = part.startsWith("@") ? /^def (\w+)/m.exec(part) : null;
    if (!definition) return [];
    const name = /\bname *= *["']([\w.-]+)["']/.exec(part.slice(0, definition.index))?.[1] ?? definition[1] ?? "";
    const runs = Array.from(part.matchAll(/\.run\(([^()]*)/g), ([, words = ""]) => words.replace(/["',\s]+/g, " "));
    return [{ name, command: `${nox} -s ${name}`, source: "noxfile.py", runner: "nox", body: runs.join("\n") }];
  });
}
