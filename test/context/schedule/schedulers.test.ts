import { expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { cronSchedule, cronWord } from "../../../src/services/scheduler/crontab.ts";
import { taskXml } from "../../../src/services/scheduler/job-files.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const AWKWARD = `a b 'c' "d" 100% $HOME \\% \\\\ <&> é`;
const TARGET = [".perseus/context.md", "-o", "out %d.md"];

const CRONTAB = `#!/bin/sh
if [ "$1" = - ]; then exec /bin/cat > "$HOME/table"; fi
if [ -e "$HOME/denied" ]; then echo "You are not allowed to use this program" >&2; exit 1; fi
if [ -e "$HOME/table" ]; then exec /bin/cat "$HOME/table"; fi
echo "no crontab for test" >&2; exit 1
`;
const RECORDER = '#!/bin/sh\nprintf "%s\\n" "$*" >> "$HOME/calls"\n';

/** PATH holds the stand-ins and nothing else, so no real scheduler can be reached. */
function project() {
  const box = sandbox({ "~/bin/crontab": CRONTAB, "~/bin/systemctl": RECORDER, "~/bin/schtasks": RECORDER });
  for (const name of readdirSync(box.path("~/bin"))) chmodSync(box.path(`~/bin/${name}`), 0o755);
  box.env.PATH = box.path("~/bin");
  box.write({ [`${AWKWARD}/.perseus/context.md`]: '@perseus\n@env MOOD fallback="unset"\n' });
  box.cwd = box.path(AWKWARD);
  return box;
}

/** What each family of cron hands to the shell: cronie, Debian's, and BusyBox. */
const CRONS = [
  (command) => command.replace(/\\(.)|%.*/gs, (all, next) => (next === "%" ? next : next ? all : "")),
  (command) => command.replace(/\\(.)|%.*/gs, (all, next) => (next === "%" || next === "\\" ? next : next ? all : "")),
  (command) => command,
];

const shell = (line, box) => Bun.spawnSync(["/bin/sh", "-c", line], { env: { HOME: box?.home } });

test("any word reaches the program through cron and the shell", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a %\\'\"$`#~*;é") });
  const words = fc.sample(word, { seed: 1, numRuns: 100 });
  for (const cron of CRONS) {
    const { stdout } = shell(
      cron(`printf '\\n'; for w in ${words.map(cronWord).join(" ")}; do /usr/bin/env "W=$w" printenv W; done`),
    );
    expect(stdout.toString().split("\n").slice(1, -1)).toEqual(words);
  }
});

test("intervals become schedules, and say when they are inexact", () => {
  const shown = [1, 45, 60, 150, 1440, 4320].map((minutes) => Object.values(cronSchedule(minutes)).join(" "));
  expect(shown).toEqual([
    "* * * * * true",
    "*/45 * * * * false",
    "0 * * * * true",
    "0 */2 * * * false",
    "0 0 * * * true",
    "0 0 */3 * * false",
  ]);
});

test("the printed cron line renders in a folder with an awkward name", async () => {
  const box = project();
  const { stdout } = await box.binary(["cron", "create", ...TARGET, "--env", "MOOD"], { env: { MOOD: "50% 'calm'" } });
  expect(shell(CRONS[1](stdout.replace("*/5 * * * * ", "")), box).exitCode).toBe(0);
  expect(box.read("out %d.md")).toContain("50% 'calm'");
});

test("installing twice leaves one entry, and removing it restores the table", async () => {
  const box = project();
  const others = Buffer.from("MAILTO=caf\xe9\n\n0 1 * * * backup\n", "latin1");
  box.write({ "~/table": others });
  await box.perseus(["cron", ...TARGET, "--install"]);
  await box.perseus(["cron", "-o", "other.md", "--install"]);
  await box.perseus(["cron", ...TARGET, "--every", "10", "--install"]);
  expect((await box.perseus(["cron", ...TARGET, "--every", "10", "--install"])).stdout).toStartWith("Already");
  expect(box.read("~/table").match(/^\S+(?=.*# perseus-render$)/gm)).toEqual(["*/10", "*/5"]);
  await box.perseus(["cron", "uninstall", "-o", "other.md"]);
  expect(box.read("~/table")).toContain("*/10");
  await box.perseus(["cron", "uninstall", ".perseus/context.md"]);
  expect(readFileSync(box.path("~/table"))).toEqual(others);
});

test("an entry of the Python Perseus is replaced, and an unreadable table is never written", async () => {
  const box = project();
  const output = join(box.ws, "A.md");
  await box.perseus(["cron", "-o", output, "--install"]);
  expect(box.read("~/table")).toMatch(/^\*\/5 .*\n$/);
  box.write({
    "~/table": `* * * * * python3 perseus.py render c.md --output ${output} >/dev/null 2>&1  # perseus-render\n`,
  });
  await box.perseus(["cron", "-o", output, "--install"]);
  expect(box.read("~/table")).toMatch(/^\*\/5 .*\n$/);
  box.write({ "~/denied": "", "~/table": "kept\n" });
  const refused = await box.perseus(["cron", ...TARGET, "--install"]);
  expect([refused.code, box.read("~/table")]).toEqual([1, "kept\n"]);
  expect(refused.stderr).toContain("not allowed");
});

test.each([
  [["cron", ...TARGET, "--every", "0"], 1, "out of range"],
  [["systemd", ...TARGET, "--interval", "5ms"], 1, "90s, 5m or 2h"],
  [["cron", ".perseus/context.md"], 2, "needs an output"],
  [["cron", "gone.md", "-o", "A.md"], 1, "not found"],
  [["cron", "-o", "two\nlines"], 1, "control character"],
  [["cron", ...TARGET, "--env", "ABSENT"], 1, "no variable"],
  [["launchd", ...TARGET, "--install", "--label", "a/b"], 1, "not a launchd label"],
])("%j is refused", async (args, code, message) => {
  expect(await project().perseus(args)).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) });
});

test("systemd units are installed once, started on request, and removed", async () => {
  const box = project();
  await box.perseus(["systemd", ...TARGET, "--install"]);
  expect(existsSync(box.path("~/calls"))).toBe(false);
  await box.perseus(["systemd", ...TARGET, "--interval", "2h", "--enable"]);
  const folder = box.path("~/.config/systemd/user");
  const [service, timer, ...rest] = readdirSync(folder).sort();
  expect(rest).toEqual([]);
  expect(box.read(join(folder, timer))).toContain("OnUnitActiveSec=120min");
  expect(box.read(join(folder, service))).toContain(String.raw`'c' \"d\" 100%% $$HOME \\%% \\\\ <&> é/out %%d.md"`);
  expect(box.read("~/calls")).toBe(`--user daemon-reload\n--user enable --now ${timer}\n`);
  await box.perseus(["systemd", "uninstall", ...TARGET]);
  expect(readdirSync(folder)).toEqual([]);
});

test("a launchd agent is escaped, and another program's is left alone", async () => {
  const box = project();
  box.write({ "~/Library/LaunchAgents/org.other.plist": "<plist/>" });
  const { place } = JSON.parse(
    (await box.perseus(["launchd", ...TARGET, "--interval", "90", "--install", "--json"])).stdout,
  );
  expect(box.read(place)).toContain("&lt;&amp;&gt; é/out %d.md</string>");
  expect(box.read(place)).toContain("<integer>90</integer>");
  expect((await box.perseus(["launchd", "uninstall", "--label", "org.other"])).code).toBe(1);
  await box.perseus(["launchd", "uninstall", ...TARGET]);
  expect(readdirSync(box.path("~/Library/LaunchAgents"))).toEqual(["org.other.plist"]);
});

test("a Windows task quotes its arguments, and is replaced under one name", async () => {
  const argv = ["C:\\Program Files\\perseus.exe", "render", "C:\\a b\\", "50%"];
  const xml = taskXml({ tag: "t", subject: "s", argv, folder: "C:\\", env: {}, everySeconds: 300 });
  expect(xml).toContain("<Arguments>render &quot;C:\\a b\\\\&quot; 50%</Arguments>");
  const box = project();
  await box.perseus(["schtasks", ...TARGET, "--install"]);
  await box.perseus(["schtasks", "uninstall", ...TARGET]);
  expect(box.read("~/calls")).toMatch(/^\/Create \/F \/TN (\S+) \/XML .*\n\/Query \/TN \1\n\/Delete \/F \/TN \1\n$/);
});

test("an output that no render could write is refused before it is scheduled", async () => {
  const box = sandbox({ ".perseus/context.md": "@perseus\n" });
  expect(await box.perseus(["cron", "-o", "-"])).toMatchObject({ code: 2, stdout: "" });
  expect((await box.perseus(["cron", "-o", ".perseus"])).stderr).toContain("the output .perseus is a folder");
});
