import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { finished, ROOT, useSandboxes } from "../support/sandbox.ts";
import { ANSWERS, serveRelease, writeRelease } from "./release-server.ts";

const sandbox = useSandboxes();
const SH = join(ROOT, "scripts/install.sh");
const PS1 = join(ROOT, "scripts/install.ps1");
const OLD = "#!/bin/sh\necho perseus 2.0.0\n";
const FOLDER = "it's [my] bin";
const BUSYBOX_TOOLS = "awk chmod cmp grep gzip ls mkdir mktemp mv rm sed sh sha256sum tar uname wget".split(" ");

function withPrograms(box, programs) {
  for (const [name, body] of Object.entries(programs)) {
    box.write({ [`~/tools/${name}`]: `#!/bin/sh\n${body}\n` });
    chmodSync(box.path(`~/tools/${name}`), 0o755);
  }
  return `${box.path("~/tools")}:${box.env.PATH}`;
}

/** No GNU tool and no curl, as on Alpine. */
function busyboxOnly(box) {
  box.write({ "~/busybox/.keep": "" });
  for (const name of BUSYBOX_TOOLS) symlinkSync(Bun.which("busybox"), box.path(`~/busybox/${name}`));
  return { PATH: box.path("~/busybox") };
}

/** Lets PowerShell for Linux or macOS act as on Windows, and keeps it off the network. */
const asWindows = () => ({
  OS: "Windows_NT",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
});

const INSTALLERS = [
  { shell: "dash", args: [SH], binary: "perseus", envOf: () => ({}) },
  { shell: "busybox", args: ["sh", SH], binary: "perseus", envOf: busyboxOnly },
  {
    shell: "pwsh",
    // As the manual runs it, with the message on one line.
    args: [
      "-NoProfile",
      "-Command",
      `try { Get-Content -Raw '${PS1}' | iex } catch { [Console]::Error.WriteLine("$_"); exit 1 }`,
    ],
    binary: "perseus.exe",
    envOf: asWindows,
  },
];

for (const { shell, args, binary, envOf } of INSTALLERS) {
  describe.skipIf(!Bun.which(shell))(`the installer under ${shell}`, () => {
    async function upgrade({ answer, program, env } = {}) {
      const box = sandbox({ [`${FOLDER}/${binary}`]: OLD });
      chmodSync(box.path(`${FOLDER}/${binary}`), 0o755);
      writeRelease(box.path("~/release"), { program });
      using server = await serveRelease(box.path("~/release"), answer);
      const settings = { ...envOf(box), PERSEUS_BASE_URL: `${server.url}/`, PERSEUS_INSTALL_DIR: FOLDER, ...env };
      const run = await finished(box.spawn([Bun.which(shell), ...args], { env: settings }));
      expect(readdirSync(box.path(FOLDER))).toEqual([binary]);
      return { ...run, version: (await finished(box.spawn([box.path(`${FOLDER}/${binary}`)]))).stdout };
    }

    test("replaces the old binary and explains PATH", async () => {
      const run = await upgrade({ env: { PERSEUS_VERSION: "v2.1.0" } });
      expect(run).toMatchObject({ code: 0, version: "perseus 2.1.0\n" });
      expect(run.stdout).toContain("To put it on your PATH");
    });

    test.each([
      ["a wrong checksum", { answer: ANSWERS.altered }, /does not match its checksum/],
      ["a cut-off download", { answer: ANSWERS.cutOff }, /cannot download|does not match its checksum/],
      ["a missing archive", { answer: ANSWERS.missing }, /cannot download/],
      ["a build that does not start", { program: "exit 1" }, /does not start here/],
      ["another version", { env: { PERSEUS_VERSION: "3.0.0" } }, /holds perseus 2\.1\.0, not 3\.0\.0/],
      ["a malformed version", { env: { PERSEUS_VERSION: "2/0" } }, /is not a version/],
      ["no address", { env: { PERSEUS_BASE_URL: "" } }, /names no repository.*PERSEUS_BASE_URL/],
    ])("%s leaves the old binary working", async (_, fault, message) => {
      const run = await upgrade(fault);
      expect(run).toMatchObject({ code: 1, version: "perseus 2.0.0\n" });
      expect(run.stderr).toMatch(message);
    });
  });
}

describe.skipIf(process.platform === "win32")("install.sh", () => {
  async function install(programs, env = () => ({})) {
    const box = sandbox();
    writeRelease(box.path("~/release"));
    using server = await serveRelease(box.path("~/release"));
    const settings = { PATH: withPrograms(box, programs), PERSEUS_BASE_URL: server.url, ...env(box) };
    return { box, ...(await finished(box.spawn(["sh"], { env: settings, stdin: readFileSync(SH) }))) };
  }
  const uname = (system, processor) => `if [ "$1" = -s ]; then echo ${system}; else echo ${processor}; fi`;

  test.each([
    ["linux-x64", { uname: uname("Linux", "x86_64"), ldd: "echo ldd GLIBC 2.36" }],
    ["linux-arm64-musl", { uname: uname("Linux", "aarch64"), ldd: "echo musl libc >&2; exit 1" }],
    ["darwin-x64", { uname: uname("Darwin", "x86_64"), sysctl: "exit 1" }],
    ["darwin-arm64", { uname: uname("Darwin", "x86_64"), sysctl: "echo 1" }],
  ])("detects %s", async (target, programs) => {
    expect((await install(programs)).box.read("~/.local/bin/perseus")).toEndWith(`# ${target}\n`);
  });

  test("names a platform that has no build", async () => {
    expect((await install({ uname: uname("Linux", "riscv64") })).stderr).toContain(
      "no build for the processor riscv64",
    );
  });

  test("names a perseus that hides the new one, and the line that it prints mends that", async () => {
    const { box, stdout } = await install({ perseus: "echo other" }, () => ({ PERSEUS_INSTALL_DIR: FOLDER }));
    expect(stdout).toContain(`comes first on your PATH: ${box.path("~/tools/perseus")}`);
    expect((await box.sh(`${stdout.split("\n").at(-2)}; perseus`)).stdout).toBe("perseus 2.1.0\n");
  });

  test("a published copy downloads from the repository that was stamped into it", async () => {
    const box = sandbox();
    writeRelease(box.path("release"), { repository: "owner/name" });
    expect(box.read("release/install.ps1")).toContain("$repository = 'owner/name'");
    const PATH = withPrograms(box, { curl: "exit 1" });
    const address = async (env) => (await box.sh("sh release/install.sh", { env: { PATH, ...env } })).stderr;
    expect(await address({})).toContain("/owner/name/releases/latest/download/SHA256SUMS");
    expect(await address({ PERSEUS_VERSION: "2.1.0" })).toContain("/owner/name/releases/download/v2.1.0/SHA256SUMS");
  });

  test("cut off after any line, it does nothing", async () => {
    const box = sandbox();
    writeRelease(box.path("~/release"));
    using server = await serveRelease(box.path("~/release"));
    const lines = readFileSync(SH, "utf8").trimEnd().split("\n");
    const acts = async (count) => {
      await finished(
        box.spawn(["sh"], { env: { PERSEUS_BASE_URL: server.url }, stdin: lines.slice(0, count).join("\n") }),
      );
      return existsSync(box.path("~/.local"));
    };
    for (const count of lines.keys()) expect(await acts(count)).toBe(false);
    expect(await acts(lines.length)).toBe(true);
  });

  test.skipIf(!Bun.which("shellcheck"))("passes shellcheck, as do the other shell scripts", async () => {
    const scripts = ["scripts/install.sh", "scripts/release", "scripts/check-package", ".ci/run"];
    const run = await finished(sandbox().spawn(["shellcheck", ...scripts.map((name) => join(ROOT, name))]));
    expect(run).toMatchObject({ code: 0, stdout: "" });
  });
});
