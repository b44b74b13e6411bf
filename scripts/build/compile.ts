// Compiles the binary, for `npm run build`, for releases, and at the first start of an npm install.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inboxScript } from "../../src/attention/web/script.ts";
import { ASSISTANT_FILES } from "../../src/core/assistant-files.ts";
import { namesOf } from "../../src/core/lazy-feature.ts";
import { VERSION } from "../../src/core/version.ts";
import { FEATURES } from "../../src/registry.ts";
import { deriveModel } from "./encoder.ts";
import { embedding, REWRITES } from "./rewrites.ts";

export const ROOT = join(import.meta.dir, "../..");

// Libraries that probe for features keep the compiler from proving these unused. They weigh 13 MB.
const UNUSED_FEATURES = `archive brotli bun-jsc bundler color cron csrf dialogs fs-router html-rewriter http2 http3
  image inspector intl-segmenter native-addons node-vm password plugin process-report profiler redis s3 secrets shell sql
  terminal test udp url-pattern websocket webview worker`.split(/\s+/);

// English is the only locale used, for the names of time zones.
const AHEAD_OF_TIME = { aot: true, functionSource: false, trim: { locales: ["en"], remove: UNUSED_FEATURES } };

// Otherwise a cloned repository's .env could open the shell gate, and its bunfig.toml could run code.
const NO_AUTOLOAD = { autoloadDotenv: false, autoloadBunfig: false };

/** What the source works out for itself, more slowly, when it runs uncompiled. */
export function builtConstants(): Record<string, string> {
  return {
    BUILT_ASSISTANTS: JSON.stringify(ASSISTANT_FILES),
    BUILT_FEATURE_NAMES: JSON.stringify(FEATURES.map(namesOf).join("\n")),
    BUILT_INBOX_SCRIPT: JSON.stringify(inboxScript()),
    BUILT_VERSION: JSON.stringify(VERSION),
  };
}

export interface CompileOptions {
  /** Machine code starts faster than bytecode, but compiles more slowly and only for this platform. */
  aheadOfTime: boolean;
  /** More of Bun's `compile` options, such as `target`. */
  extra?: Record<string, unknown>;
  /** Where derived files are kept, if not in the package. */
  cache?: string;
}

/** Gives the size in bytes. */
export async function compile(outfile: string, { aheadOfTime, extra, cache }: CompileOptions): Promise<number> {
  const staged = outfile.replace(/(\.exe)?$/, `-staged-${process.pid}$1`);
  mkdirSync(dirname(outfile), { recursive: true });
  await Bun.build({
    entrypoints: [join(ROOT, "src", "main.ts")],
    splitting: true,
    format: "esm",
    define: builtConstants(),
    plugins: [embedding(await deriveModel(cache)), ...(aheadOfTime ? [REWRITES] : [])],
    bytecode: !aheadOfTime,
    compile: { outfile: staged, ...(aheadOfTime && AHEAD_OF_TIME), ...extra, ...NO_AUTOLOAD },
  });
  // The compiler patches its output in place, and Linux maps such a file in small pages, which adds 2 ms to every
  // start. So the same bytes are written again from front to back, as an installer writes them.
  const bytes = readFileSync(staged);
  rmSync(staged);
  writeFileSync(staged, bytes, { mode: 0o755 });
  renameSync(staged, outfile);
  return bytes.length;
}

if (import.meta.main) {
  // An installed package may be read-only, and compiles only once.
  const cache = `${process.argv[2]}-parts-${process.pid}`;
  await compile(process.argv[2], { aheadOfTime: true, cache });
  rmSync(cache, { recursive: true });
}
