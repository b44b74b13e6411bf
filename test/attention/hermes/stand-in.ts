// A stand-in for the `hermes` program, written from its documented command line, quirks included.
// $HERMES_HOME/stand-in.db holds the tasks, calls.jsonl each call. The STAND_IN_* variables choose a version or a fault.
import { Database } from "bun:sqlite";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const home = env.HERMES_HOME;
const argv = process.argv.slice(2);
const SWITCHES = ["--json", "--archived", "--all", "--list", "--dry-run", "--version"];
const VALUED = "board name body tenant idempotency-key created-by skill assignee author summary result ttl to".split(
  " ",
);
const hasKinds = !env.STAND_IN_VERSION;

class Refusal extends Error {
  constructor(message, code = 1) {
    super(message);
    this.code = code;
  }
}

function refuse(message, code = 1) {
  throw new Refusal(message, code);
}

/** As Python's argparse reads them. */
function parse() {
  const [words, flags] = [[], {}];
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index];
    const [, name, attached] = /^--([a-z-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (!word.startsWith("-")) words.push(word);
    else if (SWITCHES.includes(word)) flags[name] = true;
    else if (!VALUED.includes(name) && !(name === "kind" && hasKinds))
      refuse(`error: unrecognized arguments: ${word}`, 2);
    else if (attached === undefined && (argv[index + 1] ?? "-").startsWith("-"))
      refuse(`error: ${word}: expected one argument`, 2);
    else flags[name] = attached ?? argv[++index];
  }
  return { words, flags };
}

const fileOr = (name, fallback) => (existsSync(join(home, name)) ? readFileSync(join(home, name), "utf8") : fallback);
const config = () => Bun.YAML.parse(fileOr("config.yaml", "")) ?? {};
const row = ({ key: _key, comments: _comments, events: _events, blockKind: _kind, ...task }) => task;
const now = () => Math.floor((env.PERSEUS_NOW ? Date.parse(env.PERSEUS_NOW) : Date.now()) / 1000);

function kanban(tasks, [verb, id, ...rest], flags) {
  if (verb === "create") {
    const key = flags["idempotency-key"];
    const held = key && tasks.find((task) => task.key === key && task.status !== "archived");
    if (held) return row(held);
    tasks.push({
      id: `t_${crypto.randomUUID().slice(0, 8)}`,
      title: id.trim(),
      body: flags.body ?? null,
      assignee: flags.assignee ?? null,
      status: "ready",
      priority: 0,
      tenant: flags.tenant ?? null,
      created_by: flags["created-by"] ?? "user",
      created_at: now(),
      started_at: null,
      completed_at: null,
      result: null,
      skills: [flags.skill],
      key,
      comments: [],
      events: [],
    });
    return row(tasks.at(-1));
  }
  if (verb === "list") return tasks.filter(({ status }) => flags.archived || status !== "archived").map(row);
  if (verb === "dispatch") {
    const ready = tasks.filter(({ status }) => status === "ready");
    for (const task of ready) task.assignee ??= config().kanban?.default_assignee ?? null;
    // `default` is the only profile.
    const spawned = ready.filter(({ assignee }) => assignee === "default");
    for (const task of spawned) Object.assign(task, { status: "running", started_at: now() });
    return { spawned: spawned.map(({ id, assignee }) => ({ task_id: id, assignee })) };
  }
  const task = tasks.find((candidate) => candidate.id === id) ?? refuse(`no such task: ${id}`);
  const only = (...statuses) => statuses.includes(task.status) || refuse(`cannot ${verb} ${id}`);
  const say = (body) => task.comments.push({ author: flags.author ?? "user", body: body.trim(), created_at: now() });
  if (["block", "complete"].includes(verb) && (env.HERMES_KANBAN_TASK ?? id) !== id)
    refuse("kanban: worker is scoped to its task");
  switch (verb) {
    case "show":
      return {
        task: row(task),
        latest_summary: null,
        parents: [],
        children: [],
        comments: task.comments,
        events: task.events,
        runs: [],
      };
    case "comment":
      say(rest.join(" "));
      break;
    case "block": {
      say(`BLOCKED: ${rest.join(" ")}`);
      only("ready", "running");
      const kind = flags.kind ?? null;
      const isLoop = hasKinds && task.blockKind === kind;
      Object.assign(task, { status: isLoop ? "triage" : "blocked", blockKind: kind });
      task.events.push({ kind: isLoop ? "block_loop_detected" : "blocked", payload: { kind }, created_at: now() });
      break;
    }
    case "promote": {
      const promoted = ["todo", "blocked"].includes(task.status);
      const error = promoted ? null : `task ${id} is '${task.status}'`;
      if (promoted && !flags["dry-run"]) task.status = "ready";
      process.exitCode = promoted ? 0 : 1;
      return { task_id: id, promoted, dry_run: Boolean(flags["dry-run"]), reason: rest.join(" "), error };
    }
    case "assign":
      if (task.status === "running") refuse(`kanban: cannot reassign ${id}: currently running`);
      task.assignee = rest[0] === "none" ? null : rest[0];
      break;
    case "claim":
      only("ready");
      Object.assign(task, { status: "running", started_at: now() });
      break;
    case "complete":
      only("ready", "running", "blocked");
      Object.assign(task, { status: "done", completed_at: now(), result: flags.result ?? null });
      break;
    case "archive":
      if (task.status === "archived") refuse(`cannot archive ${id}`);
      task.status = "archived";
      break;
    default:
      refuse(`error: invalid choice: ${verb}`, 2);
  }
  return `${verb} ${id}`;
}

function withBoards(work) {
  const database = new Database(join(home, "stand-in.db"));
  database.run(
    "PRAGMA busy_timeout = 60000; PRAGMA synchronous = OFF; BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS state (json)",
  );
  const boards = JSON.parse(database.query("SELECT json FROM state").get()?.json ?? '{"default":[]}');
  try {
    return work(boards);
  } finally {
    database.run("DELETE FROM state");
    database.run("INSERT INTO state VALUES (?)", [JSON.stringify(boards)]);
    database.run("COMMIT");
  }
}

function answer() {
  const {
    words: [group, ...words],
    flags,
  } = parse();
  if (flags.version) return env.STAND_IN_VERSION ?? "Hermes Agent v0.19.0 (2026.7.20)";
  if (group === "cron") return fileOr("cron.txt", "No scheduled jobs.");
  if (group === "send") return fileOr("targets.json", { platforms: {} });
  if (group === "plugins") {
    if (!existsSync(join(home, "plugins", words[1], "plugin.yaml"))) refuse(`Plugin '${words[1]}' is not installed.`);
    const { plugins = {}, ...rest } = config();
    const [enabled, disabled] = [plugins.enabled, plugins.disabled].map((names = []) =>
      names.filter((name) => name !== words[1]),
    );
    writeFileSync(
      join(home, "config.yaml"),
      Bun.YAML.stringify({ ...rest, plugins: { enabled: [...enabled, words[1]], disabled } }, null, 2),
    );
    return "Enabled.";
  }
  if (words[0] === env.STAND_IN_FAIL) refuse("sqlite3.OperationalError: database is locked");
  return withBoards((boards) => {
    if (words[0] !== "boards")
      return kanban(boards[flags.board] ?? refuse(`kanban: board '${flags.board}' does not exist.`), words, flags);
    if (words[1] === "list") return Object.keys(boards).map((slug) => ({ slug }));
    boards[words[2]] ??= [];
    return "Board created.";
  });
}

mkdirSync(home, { recursive: true });
appendFileSync(join(home, "calls.jsonl"), `${JSON.stringify(argv)}\n`);
try {
  const reply = answer();
  writeSync(1, `${env.STAND_IN_NOISE ?? ""}${typeof reply === "string" ? reply : JSON.stringify(reply, null, 2)}\n`);
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  writeSync(2, `${error.message}\n`);
  process.exitCode = error.code;
}
