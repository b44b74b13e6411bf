// Four everyday calls. With PERSEUS_BENCH_PEER set to the Python Perseus's command, each is set beside that program.
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, measureBeside, newSandbox, wordSource } from "../harness.ts";

const PEER = process.env.PERSEUS_BENCH_PEER;

const FILES = `# Harbour on @date format="YYYY-MM-DD"
@waypoint ttl=86400
@read package.json path="version"
@read app.yaml path="server.port"
@read Cargo.toml path="package.name"
@read .env key="STAGE"
@env SHELL fallback="none"
@if file.exists "docs/guide.md"
@include docs/guide.md
@endif
@list docs
@tree src depth=2
`;

const STORES_AND_COMMANDS = `@skills flag_stale=true
@agora status=open
@health
@memory focus="recent"
@inbox unread=true
@vault query="pontoon" k=5
@query "git log --oneline -5"
@query "git status --short" fallback="clean"
@query "git branch --show-current"
@query "cat .env"
`;

/** 200 source files, 30 tasks, 100 skills and 1,000 notes. */
async function furnish(box: Sandbox, program: string): Promise<void> {
  const words = wordSource();
  // The Python Perseus makes private every folder above a state folder that lies outside the home.
  Object.assign(box.env, { PERSEUS_HOME: box.state, PERSEUS_ALLOW_DANGEROUS: "1" });
  for (let index = 0; index < 1000; index++) {
    const title = index === 500 ? "Pontoon fees" : words(6);
    const note = `schema: 2\nid: n${index}\ntitle: ${title}\ntype: decision\nsummary: ${words(15)}\nscope: harbour`;
    box.write({
      [`~/.perseus/memory/vault/n${index}.md`]: `---\n${note}\ncreated: '2026-05-01'\n---\n${words(150)}\n`,
    });
  }
  for (let index = 0; index < 200; index++) box.write({ [`src/part${index % 20}/file${index}.ts`]: words(20) });
  for (let index = 0; index < 100; index++) {
    const skill = `---\nname: s${index}\ndescription: ${words(14)}\n---\n${words(300)}\n`;
    box.write({ [`~/.hermes/skills/kind${index % 10}/s${index}/SKILL.md`]: skill });
  }
  for (let index = 0; index < 30; index++) {
    const task = `id: task-${index}\ntitle: ${words(5)}\nstatus: ${index % 3 ? "completed" : "open"}\nscope: small`;
    box.write({ [`tasks/task-${index}-item.md`]: `---\n${task}\n---\n${words(120)}\n` });
  }
  box.write({
    // The last two make the Python Perseus run its commands each time, and side by side.
    "~/.perseus/config.yaml":
      "render:\n  allow_query_shell: true\n  persist_cache_ttl_s: 0\n  parallel_queries: true\n",
    "package.json": '{"version": "3.1.4"}',
    "app.yaml": "server:\n  port: 8443\n",
    "Cargo.toml": '[package]\nname = "harbour"\n',
    ".env": "STAGE=blue\n",
    "docs/guide.md": words(400),
    ".perseus/one.md": '@perseus v1.0.8\n@read package.json path="version"\n',
    ".perseus/files.md": `@perseus v1.0.8\n${FILES}`,
    ".perseus/all.md": `@perseus v1.0.8\n${FILES}${STORES_AND_COMMANDS}`,
  });
  await box.sh(
    'sleep 1 && git init -q -b main && git add -A && git commit -qm Start && "$PERSEUS" checkpoint --task Dredge --workspace .',
    { env: { PERSEUS: program } },
  );
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const other = newSandbox();
  await furnish(box, BINARY);
  if (PEER) await furnish(other, PEER);
  const row = (name: string, args: string[], expect: string): Figure =>
    PEER
      ? measureBeside(
          name,
          { box, argv: [BINARY, ...args], expect },
          { box: other, argv: [PEER, ...args], expect },
          "of the peer",
        )
      : measure(box, name, args, { expect });
  return [
    row("Render one `@read`", ["render", ".perseus/one.md"], "3.1.4"),
    row("Render a dozen file directives", ["render", ".perseus/files.md"], "part19"),
    row("Render those, six stores and four commands", ["render", ".perseus/all.md"], "Pontoon fees"),
    row("`checkpoint`", ["checkpoint", "--task", "Dredge", "--workspace", "."], "heckpoint"),
  ];
}
