import { existsSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { cardCheck, waitCheck } from "./checks/attention.ts";
import { besideCheck, installCheck, renderedCheck } from "./checks/install.ts";
import { memoryCheck, notesCheck } from "./checks/memory.ts";
import { placesCheck } from "./checks/places.ts";
import { denialsCheck, instructionsCheck } from "./checks/setup.ts";
import { teamCheck } from "./checks/team.ts";
import { wavesCheck } from "./checks/waves.ts";
import { workerCheck } from "./checks/worker.ts";
import { CLIENTS, type Client } from "./clients.ts";
import { type Check, Trial } from "./trial.ts";

const CHECKS: Check[] = [
  installCheck,
  renderedCheck,
  besideCheck,
  placesCheck,
  memoryCheck,
  notesCheck,
  workerCheck,
  wavesCheck,
  teamCheck,
  denialsCheck,
  instructionsCheck,
  waitCheck,
  cardCheck,
];

/** Qwen Code and pi need this one. */
const NODE = "nodejs>=22.19";
const ROOT = resolve(import.meta.dir, "../../..");
const USAGE = `Usage: scripts/check-clients [CLIENT…] [--check NAME] [--dir FOLDER] [--binary FILE] [--keep]

  CLIENT    ${CLIENTS.map(({ name }) => name).join(", ")}; by default all
  --check   only this one: ${CHECKS.map(({ name }) => name).join(", ")}
  --dir     where the clients are installed; else $PERSEUS_CLIENTS_DIR, else the temp folder
  --binary  the Perseus to check; else dist/perseus is built
  --keep    keep each scratch folder, with its logs and model requests; failed ones always stay

GAP marks a claim that does not hold in that client, as Perseus warns. Only FAIL gives exit 1.`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    check: { type: "string" },
    dir: { type: "string", default: process.env.PERSEUS_CLIENTS_DIR ?? join(tmpdir(), "perseus-clients") },
    binary: { type: "string" },
    keep: { type: "boolean" },
    help: { type: "boolean" },
  },
});

function run(argv: string[], cwd?: string): number {
  return Bun.spawnSync(argv, { cwd, stdio: ["ignore", "inherit", "inherit"] }).exitCode;
}

async function isInstalled(folder: string, client: Client): Promise<boolean> {
  if (client.fromConda) return existsSync(join(folder, "conda/bin", client.package));
  const manifest = join(folder, "node_modules", client.package, "package.json");
  return existsSync(manifest) && (await Bun.file(manifest).json()).version === client.version;
}

async function installClients(folder: string, clients: Client[]): Promise<void> {
  if (!relative(ROOT, folder).startsWith("..")) throw new Error("--dir must be outside the checkout");
  const missing: string[] = [];
  const programs = existsSync(join(folder, "conda/bin/node")) ? [] : [NODE];
  for (const client of clients) {
    if (await isInstalled(folder, client)) continue;
    if (client.fromConda) programs.push(`${client.package}=${client.version}`);
    else missing.push(`${client.package}@${client.version}`);
  }
  if (clients.some(({ fromConda }) => fromConda) && programs.length > 0) {
    if (!Bun.which("micromamba"))
      throw new Error("some clients come from conda-forge: install micromamba, or name the others");
    const verb = existsSync(join(folder, "conda")) ? "install" : "create";
    if (run(["micromamba", verb, "-y", "-p", join(folder, "conda"), "-c", "conda-forge", ...programs]) !== 0) {
      throw new Error("micromamba could not install the clients");
    }
  }
  if (missing.length === 0) return;
  console.error(`Installing ${missing.join(", ")} into ${folder}`);
  if (run(["npm", "install", "--prefix", folder, "--save-exact", "--no-audit", "--no-fund", ...missing]) !== 0) {
    throw new Error("npm could not install the clients");
  }
}

/** The words that run a command with only a loopback interface, where the system allows that. */
function isolation(): string[] | undefined {
  const words = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  return Bun.which("unshare") && Bun.spawnSync([...words, "true"]).success ? words : undefined;
}

async function runCheck(check: Check, client: Client, folder: string, binary: string): Promise<boolean> {
  const trial = new Trial(
    client,
    ["conda/bin", `node_modules/@factory/cli-${process.platform}-${process.arch}/bin`, "node_modules/.bin"]
      .map((bin) => join(folder, bin))
      .join(":"),
    binary,
  );
  const results = await check.run(trial).catch((error: Error) => ({ [error.message]: false }));
  for (const [claim, holds] of Object.entries(results)) {
    console.log(
      `${holds === "gap" ? "GAP " : holds ? "ok  " : "FAIL"} ${client.name} ${client.version}, ${check.name}: ${claim}`,
    );
  }
  const passed = Object.values(results).every(Boolean);
  if (!passed || options.keep) console.log(`     logs and requests: ${trial.root}`);
  await trial.close(!passed || options.keep === true);
  return passed;
}

async function main(): Promise<number> {
  const clients = CLIENTS.filter(({ name }) => positionals.length === 0 || positionals.includes(name));
  const checks = CHECKS.filter(({ name }) => (options.check ?? name) === name);
  if (options.help || checks.length === 0 || clients.length < positionals.length) {
    console.log(USAGE);
    return options.help ? 0 : 2;
  }
  const folder = resolve(options.dir);
  await installClients(folder, clients);
  if (!options.binary && run([process.execPath, "scripts/build.ts"], ROOT) !== 0) return 1;
  const binary = resolve(options.binary ?? join(ROOT, "dist/perseus"));
  if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
    const words = isolation();
    if (words) return run([...words, process.execPath, ...process.argv.slice(1), "--binary", binary]);
    console.error("This system gives no network namespace, so the clients can reach the network.");
  }
  let failures = 0;
  for (const client of clients) {
    for (const check of checks.filter(({ clients: only }) => only?.includes(client.name) ?? true)) {
      if (!(await runCheck(check, client, folder, binary))) failures++;
    }
  }
  return failures === 0 ? 0 : 1;
}

process.exit(await main());
