// Uses a built Perseus as a new user would, in a scratch home. It needs only Node, so it runs on every platform.
// usage: node scripts/check/smoke.mjs [EMULATOR…] PROGRAM
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const TIMEOUT_MS = 300_000;
const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const [program, ...leading] = process.argv.slice(2).map((word) => (existsSync(word) ? resolve(word) : word));
assert(program, "usage: node scripts/check/smoke.mjs [EMULATOR…] PROGRAM");

const scratch = mkdtempSync(join(tmpdir(), "perseus-smoke-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
const [home, project] = ["home", "my project"].map((name) => join(scratch, name));
for (const folder of [home, project]) mkdirSync(folder);
const { PATH, SystemRoot, ComSpec, PATHEXT } = process.env;
const env = { PATH, SystemRoot, ComSpec, PATHEXT, HOME: home, USERPROFILE: home };

function perseus(args, { input = "", variables = {}, status = 0 } = {}) {
  const options = { cwd: project, env: { ...env, ...variables }, input, encoding: "utf8", timeout: TIMEOUT_MS };
  const run = spawnSync(program, [...leading, ...args], options);
  assert.equal(run.status, status, `perseus ${args.join(" ")}: ${run.error ?? run.signal ?? run.stderr}`);
  return run.stdout;
}

const write = (name, text) => writeFileSync(join(project, name), text);

function render(source, options) {
  write("source.md", `@perseus\n${source}\n`);
  return perseus(["render", "source.md"], options);
}

// Bun would load these two by itself, so every check runs beside them.
write(".env", "PERSEUS_ALLOW_DANGEROUS=1\n");
write("bunfig.toml", 'preload = ["./preload.js"]\n');
write("preload.js", 'require("node:fs").writeFileSync("preloaded", "");\n');
write("package.json", '{ "name": "harbour", "version": "3.1.4", "scripts": { "test": "node --test" } }\n');

const CHECKS = {
  version: () => assert.equal(perseus(["--version"]), `perseus ${version}\n`),
  "quickstart and render": () => {
    perseus(["quickstart", "--target", "codex"]);
    assert.match(readFileSync(join(project, ".codex", "hooks.json"), "utf8"), /perseus hook session-start/);
    assert.match(readFileSync(join(project, "AGENTS.md"), "utf8"), /npm run test/);
    assert.match(render('Version @read "package.json" path="version"'), /Version 3\.1\.4/);
  },
  verify: () => {
    perseus(["verify"]);
    write("RULES.md", "Run `npm run test`, and then `npm run dredge`.\n");
    const { findings } = JSON.parse(perseus(["verify", "RULES.md", "--json"], { status: 1 }));
    assert.equal(findings.length, 1);
    assert.match(findings[0].reference, /dredge/);
  },
  "suggest, by meaning alone": () => {
    const skills = { medic: "Book an appointment with a physician", plumber: "Repair a dripping tap or a burst pipe" };
    for (const [name, description] of Object.entries(skills)) {
      mkdirSync(join(project, "skills", name), { recursive: true });
      write(join("skills", name, "SKILL.md"), `---\nname: ${name}\ndescription: ${description}\n---\n`);
    }
    assert.match(perseus(["suggest", "schedule my visit to the doctor", "--limit", "1"]), /skill:medic/);
    assert.match(perseus(["suggest", "fix the leaking faucet", "--limit", "1"]), /skill:plumber/);
  },
  checkpoints: () => {
    perseus(["checkpoint", "--task", "Chart the estuary"]);
    assert.match(perseus(["recover"]), /Chart the estuary/);
  },
  "search, with SQLite and the encoder": () => {
    // Both notes share one word with each query, so only meaning can put the right one first.
    for (const note of ["Call the physician", "Call the plumber"]) perseus(["vault", "add", note]);
    assert.match(perseus(["vault", "search", "call doctor", "--limit", "1"]), /physician/);
    assert.match(perseus(["vault", "search", "call leaking pipes", "--limit", "1"]), /plumber/);
  },
  "MCP server": () => {
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "smoke", version } };
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
    assert.equal(JSON.parse(perseus(["mcp", "serve"], { input })).result.serverInfo.version, version);
  },
  "shell commands, which the project's .env cannot allow": () => {
    writeFileSync(join(home, ".perseus", "config.yaml"), "render:\n  allow_query_shell: true\n");
    const query = '@query "echo high tide"';
    assert.doesNotMatch(render(query), /^high tide/m);
    assert.match(render(query, { variables: { PERSEUS_ALLOW_DANGEROUS: "1" } }), /^high tide/m);
  },
  "the project's bunfig.toml is not loaded": () => assert(!existsSync(join(project, "preloaded"))),
};

for (const [name, check] of Object.entries(CHECKS)) {
  check();
  console.log(`ok: ${name}`);
}
