// A state folder and project as the release c582c3e wrote them. Paths, and the hashes that are made of paths, are kept
// as placeholders, so that the files open in any folder. To record again: bun test/surface/release-state.ts BINARY
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const FIXTURES = join(ROOT, "test/fixtures/release");
const NOT_KEPT = /\/\.git\/(?!perseus-id)|\/\.perseus\/(locks|cache)\/|\.index|-(wal|shm)$/;
const GIT = 'git init -qb main && echo "# Shop" > README.md && git add README.md && git commit -qm Start';

const SCRIPTS = {
  whole: `${GIT}
    p init
    p checkpoint --task "Price the basket" --next "Round the tax" --notes "Decided to keep prices in cents."
    p checkpoint --task "Round the tax" --next "Print the receipt"
    p vault add "The warehouse closes at noon on Fridays"
    p vault add "Makefiles need tabs" --global
    p inbox send "Review the basket" --body "It is on the main branch."
    p agora add "Print the receipt"
    p agora claim task-01 --agent pilot
    p render
    echo "Hand-written rules." > GEMINI.md
    p render .perseus/context.md -o GEMINI.md
    p install --target claude-code
    mkdir -p .claude/agents .cursor
    printf -- '---\\nname: pilot\\ndescription: Reviews prices\\n---\\nCheck each price.\\n' > .claude/agents/pilot.md
    p agents import
    p agents sync
    p suggest "price the basket"
    p keryx template-card > ../card.json && p keryx create-card ../card.json && rm ../card.json
    printf 'render:\\n  allow_query_shell: true\\n' > .perseus/config.yaml
    p trust allow`,
  misread: `mkdir ../other ~/.perseus
    printf 'checkpoints:\\n  store: $HOME/kept\\nmemory:\\n  store: $PWD/notes\\n' > ~/.perseus/config.yaml
    for name in ws other; do
      cd ../$name && ${GIT}
      p checkpoint --task "Work in $name"
      p vault add "The warehouse of $name"
    done`,
};

const hashOf = (text) => new Bun.CryptoHasher("sha256").update(text).digest("hex").slice(0, 16);

async function record(binary, script) {
  const box = new Sandbox();
  const { code, stderr } = await box.sh(`set -e; p() { "$PERSEUS" "$@"; }; ${script}`, { env: { PERSEUS: binary } });
  if (code !== 0) throw new Error(stderr);
  const names = readdirSync(box.root, { recursive: true }).sort();
  const placed = (text) =>
    names
      .reduce((done, name) => done.replaceAll(hashOf(join(box.root, name)), `{{hash ${name}}}`), text)
      .replaceAll(box.root, "{{root}}");
  const files = {};
  for (const name of names) {
    const path = join(box.root, name);
    const facts = lstatSync(path);
    if (facts.isDirectory() || NOT_KEPT.test(name)) continue;
    const mode = facts.mode & 0o777;
    if (facts.isSymbolicLink()) files[placed(name)] = { link: readlinkSync(path) };
    else if (name.endsWith(".db")) files[name] = { mode, gzip: Bun.gzipSync(readFileSync(path)).toBase64() };
    else files[placed(name)] = { mode, text: placed(readFileSync(path, "utf8")) };
  }
  box.remove();
  return files;
}

/** Fills a sandbox with one of the recordings. */
export async function unpackRelease(name, box) {
  const filled = (text) =>
    text.replaceAll("{{root}}", box.root).replace(/\{\{hash (.*?)\}\}/g, (_, path) => hashOf(join(box.root, path)));
  const files = Object.entries(JSON.parse(readFileSync(join(FIXTURES, `${name}.json`), "utf8")));
  for (const [readme] of files.filter(([file]) => /^\w+\/README\.md$/.test(file))) {
    await box.sh(`mkdir -p ../${dirname(readme)} && cd ../${dirname(readme)} && ${GIT}`);
  }
  for (const [file, { link, gzip, text, mode }] of files) {
    const path = join(box.root, filled(file));
    mkdirSync(dirname(path), { recursive: true });
    if (link) symlinkSync(link, path);
    else writeFileSync(path, gzip ? Bun.gunzipSync(Buffer.from(gzip, "base64")) : filled(text), { mode });
  }
  return box;
}

if (import.meta.main) {
  for (const [name, script] of Object.entries(SCRIPTS)) {
    await Bun.write(
      join(FIXTURES, `${name}.json`),
      `${JSON.stringify(await record(process.argv[2], script), null, 2)}\n`,
    );
  }
}
