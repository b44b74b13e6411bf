// Two changes to the text that the machine-code compiler reads. Each shortens every start and alters no result.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { BunPlugin } from "bun";

const SOURCE = new RegExp(`^${RegExp.escape(join(import.meta.dir, "../../src"))}.*\\.ts$`);
const TELEMETRY_GLOBALS = /@opentelemetry[\\/]api[\\/].*global-utils\.js$/;

/** The first `import()` starts the asynchronous module loader, which takes 0.3 ms. No module of ours awaits as it loads. */
function withoutAsyncImports(text: string): string {
  return text.replace(/await import\(("\.[^"]+")\)/g, "(require($1) as typeof import($1))");
}

/**
 * The MCP library brings this one, which looks for a tracer under a computed key of `globalThis`. After that the
 * compiler can trust no global, anywhere. Nothing can register a tracer in the binary, so an empty object serves.
 */
function withPrivateGlobals(text: string): string {
  const rewritten = text.replace(/const _global = [^;]*;/, "const _global = {};");
  if (rewritten === text) throw new Error("@opentelemetry/api has changed: update scripts/build/rewrites.ts");
  return rewritten;
}

export const REWRITES: BunPlugin = {
  name: "rewrites",
  setup(build) {
    build.onLoad({ filter: SOURCE }, ({ path }) => ({
      contents: withoutAsyncImports(readFileSync(path, "utf8")),
      loader: "ts",
    }));
    build.onLoad({ filter: TELEMETRY_GLOBALS }, ({ path }) => ({
      contents: withPrivateGlobals(readFileSync(path, "utf8")),
      loader: "js",
    }));
  },
};
