import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { Context } from "../../../src/core/context.ts";
import { findRepository, readHead, readStatus } from "../../../src/services/git/store.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();

async function repository(setup) {
  const box = sandbox({ "a.txt": "one\n", ".gitattributes": "*.txt filter=mark diff=mark\n" });
  box.write({ "~/mark": `#!/bin/sh\ntouch "${box.home}/ran"\nexit 1\n` });
  const result = await box.sh(
    `set -e; chmod +x ~/mark; git init -q -b main; git add .; git commit -qm First; ${setup}`,
  );
  expect(result).toMatchObject({ code: 0 });
  return box;
}

const contextOf = (box, folder = ".") => new Context({ cwd: box.ws, env: box.env }, [], folder);

const STALE = "touch -t 202001010000";
const SIGNED = String.raw`git update-ref HEAD $(git cat-file commit HEAD |
  awk '/^$/ && !done { print "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----"; done = 1 } 1' |
  git hash-object -t commit -w --stdin)`;

const NAMED_PROGRAMS = {
  fsmonitor: "git config core.fsmonitor ~/mark",
  "clean filter": "git config filter.mark.clean ~/mark; git config filter.mark.required true",
  "process filter": "git config filter.mark.process ~/mark",
  "included filter": "git config -f .git/more filter.mark.clean ~/mark; git config include.path more",
  "worktree filter": "git config extensions.worktreeConfig true; git config --worktree filter.mark.clean ~/mark",
  "index hook": "mkdir ~/hooks; cp ~/mark ~/hooks/post-index-change; git config core.hooksPath ~/hooks",
  "signature check": `${SIGNED}; git config log.showSignature true; git config gpg.program ~/mark`,
  "submodule filter": `git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib;
    git commit -qm Lib; git -C lib config filter.mark.clean ~/mark; ${STALE} lib/a.txt`,
  "lazy fetch": `blob=$(git rev-parse HEAD:a.txt); git mv a.txt b.md; echo two >> b.md; git add b.md;
    rm -f .git/objects/$(echo $blob | sed 's|..|&/|'); git config remote.origin.url "$PWD";
    git config remote.origin.promisor true; git config remote.origin.uploadpack ~/mark`,
};

test.each(Object.entries(NAMED_PROGRAMS))("@git does not run the repository's %s", async (_, setup) => {
  const box = await repository(`${setup}; ${STALE} a.txt`);
  rmSync(box.path("~/ran"), { force: true });
  const { stdout } = await box.render("@git");
  expect(stdout).toContain("First");
  expect(existsSync(box.path("~/ran"))).toBe(false);
  // Plain git does run it, so the check above can fail.
  await box.sh("GIT_NO_LAZY_FETCH=0 git status; git log");
  expect(existsSync(box.path("~/ran"))).toBe(true);
});

test("a filter that cannot be turned off keeps git from looking at files", async () => {
  const box = await repository(
    `echo '* filter=a=b' > .gitattributes; git config filter.a=b.clean ~/mark; ${STALE} a.txt`,
  );
  expect((await box.render("@git")).stdout).toContain("Rename the filter");
  expect(existsSync(box.path("~/ran"))).toBe(false);
});

test("a git in the repository is passed over", async () => {
  const box = await repository("cp ~/mark git");
  const { stdout } = await box.render("@git", { env: { PATH: `.::${box.ws}:${box.env.PATH}` } });
  expect(stdout).toContain("First");
  expect(existsSync(box.path("~/ran"))).toBe(false);
});

test("outputs are left out, with a folder that holds nothing else", async () => {
  const box = await repository("mkdir -p out/deep both; touch 'out/deep/[a].md' both/A.md both/b; echo two > a.txt");
  const ctx = contextOf(box);
  const outputs = ["out/deep/[a].md", "both/A.md", "a.txt", "~/outside.md"].map((name) => box.path(name));
  const { changes } = await readStatus(findRepository(ctx), outputs, ctx);
  expect(changes.map(({ path }) => path)).toEqual(["both/"]);
});

test.each([
  ["a loose ref", "true", ".", "main"],
  ["a packed ref", "git branch x/main; git commit -q --allow-empty -m Two; git pack-refs --all", ".", "main"],
  ["a detached head", "git checkout -q --detach", ".", undefined],
  ["a worktree", "git worktree add -q -b side ../side", "../side", "side"],
  ["a submodule", "git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib", "lib", "main"],
])("the head of %s is read without git", async (_, setup, folder, branch) => {
  const box = await repository(setup);
  const commit = (await box.sh(`git -C ${folder} rev-parse HEAD`)).stdout.trim();
  box.env.PATH = "";
  const ctx = contextOf(box, folder);
  expect(await readHead(findRepository(ctx), ctx)).toEqual({ branch, commit });
});

test("git is asked for a head that the files do not settle", async () => {
  const box = await repository(
    "git symbolic-ref refs/heads/alias refs/heads/main; git symbolic-ref HEAD refs/heads/alias",
  );
  const ctx = contextOf(box);
  const commit = (await box.sh("git rev-parse HEAD")).stdout.trim();
  expect(await readHead(findRepository(ctx), ctx)).toEqual({ branch: "main", commit });
});
