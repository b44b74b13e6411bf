import { run } from "./cli/run.ts";
import { FEATURES } from "./registry.ts";
import { processHost } from "./system/host.ts";

// Once this module has ended, the runtime unmaps the binary's pages, which the command would have to fetch again.
process.exit(await run(process.argv.slice(2), processHost(), FEATURES));
