// Usage: bun die-at-write.ts N ARGS… runs Perseus and kills it just before its Nth SQL write or lock.
import { Database } from "bun:sqlite";
import { run } from "../../../src/cli/run.ts";
import { FEATURES } from "../../../src/registry.ts";
import { processHost } from "../../../src/system/host.ts";

let remaining = Number(process.argv[2]);

function countWrites(owner, isWrite) {
  const original = owner.run;
  owner.run = function (...args) {
    if (isWrite(args[0]) && --remaining === 0) process.kill(process.pid, "SIGKILL");
    return original.apply(this, args);
  };
  return owner;
}

const WRITE = /^(?:INSERT|UPDATE|CREATE|PRAGMA application_id =)|BEGIN EXCLUSIVE/;
const counted = new WeakSet();
const { query } = Database.prototype;

countWrites(Database.prototype, (sql) => WRITE.test(sql));
Object.assign(Database.prototype, {
  query(sql) {
    const statement = query.call(this, sql);
    if (!counted.has(statement)) counted.add(countWrites(statement, () => WRITE.test(sql)));
    return statement;
  },
});
process.exitCode = await run(process.argv.slice(3), processHost(), FEATURES);
