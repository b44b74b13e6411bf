// Usage: bun stepped-run.ts PATTERN N ARGS… runs Perseus from source, and names each step of its writes on stderr:
// `write PATH`, `flush PATH`, `publish TEMPORARY PATH`, `remove PATH` or `sql STATEMENT`. At the Nth step that matches
// PATTERN it is killed: halfway through a `write`, and just before any other step. With N = 0 it runs to its end.
import { Database } from "bun:sqlite";

// Required, and changed before Perseus is imported, since an import takes the functions as they then are.
const fs = require("node:fs");
const [pattern, count, ...args] = process.argv.slice(2);
const { openSync, writeFileSync, writeSync } = fs;
const openPaths = new Map();
const pathOf = (file) => openPaths.get(file) ?? file;
let remaining = Number(count);

/** `describe` names the step that a call takes, if it takes one. */
function watchCalls(owner, method, describe, takePartOfStep = undefined) {
  const original = owner[method];
  owner[method] = function (...values) {
    const step = describe(...values);
    if (step) writeSync(2, `step: ${step}\n`);
    if (step && new RegExp(pattern).test(step) && --remaining === 0) {
      takePartOfStep?.(...values);
      process.kill(process.pid, "SIGKILL");
    }
    return original.apply(this, values);
  };
  return owner;
}

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  openPaths.set(descriptor, path);
  return descriptor;
};
const writeHalf = (file, content, options) => writeFileSync(file, content.slice(0, content.length / 2), options);
watchCalls(fs, "writeFileSync", (file) => `write ${pathOf(file)}`, writeHalf);
watchCalls(fs, "fsyncSync", (file) => `flush ${pathOf(file)}`);
watchCalls(fs, "renameSync", (from, to) => `publish ${from} ${to}`);
watchCalls(fs, "linkSync", (from, to) => `publish ${from} ${to}`);
watchCalls(fs, "unlinkSync", (path) => `remove ${path}`);

const sqlStep = (sql) =>
  /^(?:INSERT|UPDATE|CREATE|PRAGMA application_id =)|BEGIN EXCLUSIVE/.test(sql) && `sql ${sql.split("\n")[0]}`;
const watched = new WeakSet();
const { query } = Database.prototype;
watchCalls(Database.prototype, "run", sqlStep);
Object.assign(Database.prototype, {
  query(sql) {
    const statement = query.call(this, sql);
    if (!watched.has(statement)) watched.add(watchCalls(statement, "run", () => sqlStep(sql)));
    return statement;
  },
});

const { run } = await import("../../src/cli/run.ts");
const { FEATURES } = await import("../../src/registry.ts");
const { processHost } = await import("../../src/system/host.ts");
process.exitCode = await run(args, processHost(), FEATURES);
