import { run } from "./cli/run.ts";
import { FEATURES } from "./registry.ts";
import { processHost } from "./system/host.ts";

run(process.argv.slice(2), processHost(), FEATURES).then((exitCode) => process.exit(exitCode));
