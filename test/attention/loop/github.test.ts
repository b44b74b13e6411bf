import { expect, test } from "bun:test";
import { useLoops } from "./loop.ts";

const loop = useLoops();
const REPO = "https://github.com/acme/shop";
const SHA = "1".repeat(40);

/** Answers from files, and refuses any call that the collector is not meant to make. */
const GH = `echo "$*" >> "$HOME/calls"
[ -f "$HOME/error" ] && { cat "$HOME/error" >&2; exit 1; }
case "$*" in
  "repo view --json url") echo '{"url":"${REPO}"}' ;;
  "api user --hostname github.com") echo '{"login":"me","id":1}' ;;
  "api repos/acme/shop/git/matching-refs/heads/"*) cat "$HOME/refs" ;;
  "pr list --author @me --limit 100 --json "*) cat "$HOME/pulls" ;;
  "pr list --search review-requested:@me draft:false --limit 100 --json "*) cat "$HOME/requests" ;;
  "run list --event push --user=me --limit 100 --json "*) cat "$HOME/ownRuns" ;;
  "run list --event push --branch="*) cat "$HOME/branchRuns" ;;
  "run view 7 --log-failed") printf 'unit\\tTest\\t2026-05-18T09:00:00.1Z %s\\n' 'expected 2, got 3' '##[error]Exit 1' Cleaning ;;
  *) echo "unknown command" >&2; exit 1 ;;
esac`;

function onGitHub(config = {}, scripts = {}) {
  const box = loop({ keryx: { github: true }, ...config }, { gh: GH, ...scripts });
  const collect = async (replies, code = 0) => {
    for (const name of ["refs", "pulls", "requests", "ownRuns", "branchRuns"])
      box.write({ [`~/${name}`]: JSON.stringify(replies[name] ?? []) });
    await box.json(["collect", "github"], { code });
    return (await box.json(["list"])).map(({ body }) => JSON.parse(body));
  };
  return Object.assign(box, { collect });
}

const check = (conclusion, fields = {}) => ({
  __typename: "CheckRun",
  name: "unit",
  workflowName: "CI",
  status: conclusion ? "COMPLETED" : "IN_PROGRESS",
  conclusion,
  startedAt: "2026-05-18T09:00:00Z",
  detailsUrl: `${REPO}/actions/runs/7/job/8`,
  ...fields,
});
const pulls = (headRefOid, ...statusCheckRollup) => ({
  pulls: [
    { number: 12, title: "Add carts", url: `${REPO}/pull/12`, headRefName: "carts", headRefOid, statusCheckRollup },
  ],
});
const run = (conclusion, fields = {}) => ({
  workflowName: "CI",
  headBranch: "main",
  headSha: SHA,
  conclusion,
  createdAt: "2026-05-18T09:00:00Z",
  url: `${REPO}/actions/runs/7`,
  ...fields,
});

test("three failures of a pull request are one card, which stays while checks run and leaves when they pass", async () => {
  const box = onGitHub();
  for (const digit of "12") await box.collect(pulls(digit.repeat(40), check("FAILURE")));
  const status = { __typename: "StatusContext", context: "ci/lint", state: "ERROR", targetUrl: "" };
  const third = pulls("3".repeat(40), check("TIMED_OUT"), status, check("SKIPPED", { name: "docs" }));
  const cards = await box.collect(third);
  expect(cards).toMatchObject([{ title: "Checks fail on carts (#12 Add carts)", origin_descriptor: "acme/shop" }]);
  expect(cards[0].summary).toBe(
    "At 3333333:\n- CI / unit\n- ci/lint\n\nThe log ends:\nexpected 2, got 3\n##[error]Exit 1",
  );
  expect([await box.collect(third), await box.collect(pulls(SHA, check("")))]).toEqual([cards, cards]);
  expect(box.lines("~/calls").filter((call) => call.startsWith("run view"))).toHaveLength(3);
  const again = check("SUCCESS", { startedAt: "2026-05-18T09:10:00Z" });
  expect(await box.collect(pulls(SHA, again, check("FAILURE")))).toEqual([]);
  expect((await box.json(["policy", "show", "keryx-github"])).track_record).toEqual({});
});

test("a branch without a pull request is red until anyone mends it, it is deleted or it is left for two weeks", async () => {
  const box = onGitHub();
  const red = {
    ownRuns: [run("failure")],
    refs: [{ ref: "refs/heads/main" }],
    branchRuns: [run(""), run("cancelled"), run("failure")],
  };
  const endings = [
    { branchRuns: [run("success"), run("failure")] },
    { refs: [{ ref: "refs/heads/main-old" }] },
    { ownRuns: [run("failure", { createdAt: "2026-05-01T09:00:00Z" })] },
  ];
  for (const ending of endings) {
    expect(await box.collect(red)).toMatchObject([{ title: "Checks fail on main" }]);
    expect(await box.collect({ ...red, ...ending })).toEqual([]);
  }
});

test("a request for a review waits until it is met, and a failing gh takes no card away", async () => {
  const box = onGitHub();
  const requests = [
    { number: 9, title: "Bump", url: `${REPO}/pull/9`, author: { login: "bot" }, additions: 3, deletions: 1 },
  ];
  const cards = await box.collect({ requests });
  expect(cards).toMatchObject([{ title: "Review #9: Bump" }]);
  expect(await box.collect({ requests: [{ number: "9" }] }, 1)).toEqual(cards);
  box.write({ "~/error": "To get started with GitHub CLI, please run:  gh auth login" });
  expect(await box.collect({}, 1)).toEqual(cards);
  expect((await box.perseus(["keryx", "collect"])).stdout).toContain("gh auth login");
  box.write({ "~/error": "no git remotes found" });
  expect(await box.collect({})).toEqual(cards);
  box.script("gh", GH.replace("/error", "/none"));
  expect(await box.collect({})).toEqual([]);
});

test("gh is not run unless the person turned it on", async () => {
  const box = loop({}, { gh: GH });
  box.write({ ".perseus/config.yaml": "keryx: {github: true}" });
  await box.json(["tick"]);
  expect(box.lines("~/calls")).toEqual([]);
});

test("a fix starts from the commit that failed", async () => {
  const box = onGitHub({ worker: { command: ["worker"] } }, { worker: "cat > /dev/null; cat state" });
  const git = (...words) =>
    Bun.spawnSync(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", ...words], {
      cwd: box.ws,
      env: box.env,
    })
      .stdout.toString()
      .trim();
  git("init");
  const [failed] = ["failing", "elsewhere"].map((state) => {
    box.write({ state });
    git("add", "state");
    git("commit", "-m", state);
    return git("rev-parse", "HEAD");
  });
  const fix = async (commit, code) => {
    await box.collect(pulls(commit, check("FAILURE")));
    await box.json(["execute", (await box.json(["list"]))[0].id, "--option", "fix"]);
    return (await box.json(["work", "--once"], { code })).runs[0].detail;
  };
  expect(await fix(SHA, 1)).toContain("git fetch");
  expect(await fix(failed, 0)).toBe("failing");
});
