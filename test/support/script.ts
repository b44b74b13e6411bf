// Runs a script test: commands and checks, then `-- name --` sections that become files. `~/` is the scratch home.
//
//   perseus ARGS…          must exit 0; `exit 2 perseus ARGS…` expects another code
//   sh 'LINE'              likewise, in a shell where $PERSEUS is the built binary
//   env NAME=VALUE         for later commands; `env NAME` unsets it
//   cd DIR | cp FROM TO | stdin FILE (for the next command)
//   stdout 'REGEX' | stderr 'REGEX' | grep 'REGEX' FILE | exists FILE      `!` in front negates these
//   cmp A B                exact comparison; either may be `stdout` or `stderr`
//   json PATH 'JSON'       a field of the last output, as in `json results.0.id '"n1"'`
//
// $WS and $HOME are replaced in arguments and files. Words are split as a shell would split single quotes.
import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { Sandbox } from "./sandbox.ts";

function splitArchive(text) {
  const [script, ...rest] = text.split(/^-- (.+) --\n/m);
  const files = {};
  for (let index = 0; index < rest.length; index += 2) files[rest[index]] = rest[index + 1];
  return { script, files };
}

function splitWords(line) {
  return (line.match(/(?:'(?:[^']|'')*'|[^\s'])+/g) ?? []).map((word) =>
    word.replace(/'((?:[^']|'')*)'/g, (_, inner) => inner.replaceAll("''", "'")),
  );
}

class Session {
  box = new Sandbox();
  last = { code: 0, stdout: "", stderr: "" };
  stdin = "";

  expand = (text) => text.replaceAll("$WS", this.box.ws).replaceAll("$HOME", this.box.home);
  content = (name) => (name === "stdout" || name === "stderr" ? this.last[name] : this.box.read(name));

  async run(expectedCode, [program, ...args]) {
    const options = { stdin: this.stdin };
    this.stdin = "";
    this.last = await (program === "sh" ? this.box.sh(args[0], options) : this.box.perseus(args, options));
    expect(this.last.code).toBe(expectedCode);
  }

  check(wanted, [verb, ...args]) {
    if (verb === "exists") return expect(existsSync(this.box.path(args[0]))).toBe(wanted);
    if (!["stdout", "stderr", "grep"].includes(verb)) throw new Error(`unknown script command: ${verb}`);
    const subject = expect(this.content(verb === "grep" ? args[1] : verb));
    (wanted ? subject : subject.not).toMatch(new RegExp(args[0], "m"));
  }

  async step(words) {
    const [verb, first, second] = words;
    if (verb === "perseus" || verb === "sh") await this.run(0, words);
    else if (verb === "exit") await this.run(Number(first), words.slice(2));
    else if (verb === "env") {
      const [name, value] = first.split(/=(.*)/s);
      if (value === undefined) delete this.box.env[name];
      else this.box.env[name] = value;
    } else if (verb === "cd") this.box.cwd = this.box.path(first);
    else if (verb === "cp") this.box.write({ [second]: this.content(first) });
    else if (verb === "stdin") this.stdin = this.content(first);
    else if (verb === "cmp") expect(this.content(first)).toBe(this.content(second));
    else if (verb === "json") {
      const field = first.split(".").reduce((value, key) => value?.[key], JSON.parse(this.last.stdout));
      expect(field).toEqual(JSON.parse(second));
    } else if (verb === "!") this.check(false, words.slice(1));
    else this.check(true, words);
  }
}

export async function runScript(name, text) {
  const { script, files } = splitArchive(text);
  const session = new Session();
  try {
    session.box.write(Object.fromEntries(Object.entries(files).map(([file, body]) => [file, session.expand(body)])));
    for (const [index, line] of script.split("\n").entries()) {
      if (line.trim() === "" || line.startsWith("#")) continue;
      await session.step(splitWords(line).map(session.expand)).catch((error) => {
        const { stdout, stderr } = session.last;
        throw new Error(`${name}:${index + 1}: ${line}\n${error.message}\n[stdout]\n${stdout}\n[stderr]\n${stderr}`);
      });
    }
  } finally {
    session.box.remove();
  }
}
