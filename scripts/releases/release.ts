import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, ROOT } from "../build/compile.ts";
import { compileOrdered } from "../build/ordered.ts";
import { tarGzip, zip } from "./archives.ts";
import { assemble } from "./assemble.ts";
import { thirdPartyLicences } from "./licences.ts";
import { LOCKED, unpackPackage } from "./packages.ts";
import { archiveName, formatOf, isWindows, TARGETS, type Target } from "./targets.ts";

const USAGE = `usage: scripts/release [--target NAME]... [--bytecode]
       scripts/release --assemble

Builds every target into dist/release, with installers and SHA256SUMS. The bare binaries stay in dist/targets.
  --target NAME   Only this one: ${TARGETS.map(({ name }) => name).join(", ")}
  --bytecode      Use bytecode for this machine's target too, as for the others
  --assemble      Build nothing: add the installers and SHA256SUMS to the archives in dist/release
PERSEUS_REPOSITORY=OWNER/NAME names the GitHub repository that the installers download from.`;

const RELEASE = join(ROOT, "dist", "release");
const MAX_LINUX_X64_MB = 100;
const HOST_FORMAT = formatOf(readFileSync(process.execPath));

/** From npm, where the lock file pins it, and not by Bun's own download. */
async function runtimeFor(target: Target): Promise<string> {
  const name = `@oven/${target.bun}`;
  const folder = await unpackPackage(name, LOCKED[`node_modules/${name}`].version);
  return join(folder, "bin", isWindows(target) ? "bun.exe" : "bun");
}

async function build(target: Target, licences: string, bytecode: boolean): Promise<void> {
  const isHost = target.format === HOST_FORMAT;
  const aheadOfTime = isHost && !bytecode;
  const name = isWindows(target) ? "perseus.exe" : "perseus";
  const path = join(ROOT, "dist", "targets", target.name, name);
  const extra = isHost ? {} : { target: target.bun, executablePath: await runtimeFor(target) };
  const megabytes = (await (aheadOfTime ? compileOrdered(path) : compile(path, { aheadOfTime, extra }))) / 1e6;
  const bytes = readFileSync(path);
  if (formatOf(bytes) !== target.format) throw new Error(`${path} is ${formatOf(bytes)}, not ${target.format}`);
  if (target.name === "linux-x64" && aheadOfTime && megabytes > MAX_LINUX_X64_MB) {
    throw new Error(`${path} is ${megabytes.toFixed(1)} MB, and the limit is ${MAX_LINUX_X64_MB}`);
  }
  const archive = (isWindows(target) ? zip : tarGzip)([
    { name, bytes, mode: 0o755 },
    ...["LICENSE", "CHANGELOG.md"].map((name) => ({ name, bytes: readFileSync(join(ROOT, name)), mode: 0o644 })),
    { name: "THIRD-PARTY-LICENSES.txt", bytes: Buffer.from(licences), mode: 0o644 },
  ]);
  writeFileSync(join(RELEASE, archiveName(target)), archive);
  const sizes = `${megabytes.toFixed(1)} MB, ${(archive.length / 1e6).toFixed(1)} MB packed`;
  console.error(`${archiveName(target)}: ${target.format}, ${aheadOfTime ? "machine code" : "bytecode"}, ${sizes}`);
}

function targetNamed(name: string): Target {
  const target = TARGETS.find((candidate) => candidate.name === name);
  if (!target) throw new Error(`there is no target "${name}"; --help lists them`);
  return target;
}

async function main(): Promise<void> {
  const flag = { type: "boolean", default: false } as const;
  const { values } = parseArgs({
    options: { target: { type: "string", multiple: true }, bytecode: flag, assemble: flag, help: flag },
  });
  if (values.help) return console.log(USAGE);
  const targets = values.target?.map(targetNamed) ?? TARGETS;
  if (values.assemble) {
    const missing = targets.map(archiveName).filter((name) => !readdirSync(RELEASE).includes(name));
    if (missing.length > 0) throw new Error(`dist/release lacks ${missing.join(", ")}`);
  } else {
    // An archive left from an earlier version must not be published with this one.
    rmSync(RELEASE, { recursive: true, force: true });
    mkdirSync(RELEASE, { recursive: true });
    const licences = await thirdPartyLicences();
    for (const target of targets) await build(target, licences, values.bytecode);
  }
  const repository = process.env.PERSEUS_REPOSITORY ?? "";
  assemble(RELEASE, repository);
  if (!repository) console.error("PERSEUS_REPOSITORY is not set, so these installers will need PERSEUS_BASE_URL.");
}

await main().catch((error) => {
  console.error("release:", error instanceof AggregateError ? error : error.message);
  process.exitCode = 1;
});
