import { expect, test } from "bun:test";
import { hookCommand } from "../../src/assistants/install/entries.ts";
import { shellWords } from "../../src/system/processes.ts";
import { isWslLauncher, systemProgram, windowsLaunch } from "../../src/system/windows-launch.ts";

const ENV = { SystemRoot: "D:\\Win" };
const CMD = "D:\\Win\\System32\\cmd.exe";

test("a command line reaches cmd as it was typed", () => {
  const words = shellWords(systemProgram("cmd.exe", ENV), 'git log --format="%h %s" && echo "done"');
  expect(windowsLaunch(words, ENV)).toEqual({
    argv: [CMD, "/d", "/s", "/c", '"git log --format="%h %s" && echo "done""'],
    verbatim: true,
  });
});

test("an npm shim runs under cmd, and its arguments stay text", () => {
  const { argv, verbatim } = windowsLaunch(["C:\\My Tools\\codex.CMD", "", 'a "b" & c', "C:\\out\\", "%PATH%"], ENV);
  expect([argv[0], verbatim]).toEqual([CMD, true]);
  expect(argv.at(-1)).toBe('""C:\\My Tools\\codex.CMD" "" "a ""b"" & c" "C:\\out\\\\" "%%cd:~,%PATH%%cd:~,%""');
  expect(() => windowsLaunch(["codex.cmd", "two\nlines"], ENV)).toThrow("several lines");
});

test("other programs get the usual quoting", () => {
  const argv = shellWords("C:\\Program Files\\PowerShell\\7\\pwsh.exe", "Get-Date");
  expect(argv).toContain("-Command");
  expect(windowsLaunch(argv, ENV)).toEqual({ argv, verbatim: false });
});

test("Git's bash is a shell, and WSL's is not", () => {
  expect(isWslLauncher("C:\\Program Files\\Git\\bin\\bash.exe")).toBe(false);
  expect(isWslLauncher("C:\\WINDOWS\\system32\\bash.EXE")).toBe(true);
});

test("a hook that Windows PowerShell 5 reads has no `||`", () => {
  const command = (hooks) => hookCommand("stop", "x", { shell: true, ...hooks }, "win32");
  expect(command({ powerShell: true })).toBe("perseus hook stop --host x ; exit 0");
  expect(command({})).toBe("perseus hook stop --host x || exit 0");
});
