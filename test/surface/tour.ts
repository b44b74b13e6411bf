// Runs commands with `--json` in a populated sandbox, and notes the path and type of every field.
import { chmodSync } from "node:fs";
import { route } from "../../src/cli/route.ts";
import { FEATURES } from "../../src/registry.ts";

/** Card ids, digests and paths are data even where they are keys. */
const DATA_KEY = /^t_[0-9a-f]+$|[0-9a-f]{12}|[/\\:]/;

function fieldFacts(value, path) {
  if (value === null) return [path];
  const type = Array.isArray(value) ? "array" : typeof value;
  const inner = Array.isArray(value)
    ? value.flatMap((item) => fieldFacts(item, `${path}[]`))
    : type === "object"
      ? Object.entries(value).flatMap(([key, item]) => fieldFacts(item, `${path}.${DATA_KEY.test(key) ? "*" : key}`))
      : [];
  return [`${path || "."}: ${type}`, ...inner];
}

export class Tour {
  facts = new Set();
  visited = new Set();

  constructor(box) {
    this.box = box;
  }

  /** Gives the parsed output. A minute passes before each command. `exits` lists the codes that are no failure. */
  async run(line, { stdin = "", exits = [0] } = {}) {
    const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    const { name } = route(FEATURES, words).command;
    this.box.env.PERSEUS_NOW = new Date(Date.parse(this.box.env.PERSEUS_NOW) + 60_000).toISOString();
    const input = typeof stdin === "string" ? stdin : JSON.stringify(stdin);
    const { code, stdout, stderr } = await this.box.perseus([...words, "--json"], { stdin: input });
    if (!exits.includes(code) || stdout === "") throw new Error(`perseus ${line}: exit ${code}\n${stdout}${stderr}`);
    const data = JSON.parse(stdout);
    this.visited.add(name);
    for (const fact of fieldFacts(data, "")) this.facts.add(`json ${name} ${fact}`);
    return data;
  }

  async all(...lines) {
    for (const line of lines) await this.run(line);
  }

  /** For reports whose exit code is a verdict. */
  async verdicts(...lines) {
    for (const line of lines) await this.run(line, { exits: [0, 1] });
  }

  /** A stand-in program, first on PATH. */
  program(name, body) {
    this.box.write({ [`~/bin/${name}`]: `#!/bin/sh\n${body}\n` });
    chmodSync(this.box.path(`~/bin/${name}`), 0o755);
  }

  async commit() {
    const { code, stderr } = await this.box.sh("git init -qb main && git add -A && git commit -qm Work --allow-empty");
    if (code !== 0) throw new Error(stderr);
  }
}

/** Without the developer's own programs, which would change what is detected. */
export function startTour(box) {
  box.env.PATH = `${box.path("~/bin")}:/usr/bin:/bin`;
  return new Tour(box);
}
