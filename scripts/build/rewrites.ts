// Changes to the text that the compiler reads. None alters a result.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { BunPlugin } from "bun";
import type { ModelFiles } from "../../src/search/encoder/model-files.ts";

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

/** Builds the encoder's derived files into the binary. */
export function embedding({ weights, kernel }: ModelFiles): BunPlugin {
  const contents = `import weights from ${JSON.stringify(weights)} with { type: "file" };
    import kernel from ${JSON.stringify(kernel)} with { type: "file" };
    export const modelFiles = () => ({ weights, kernel });`;
  return {
    name: "embedding",
    setup: (build) => void build.onLoad({ filter: /encoder[\\/]model-files\.ts$/ }, () => ({ contents, loader: "js" })),
  };
}

/** For machine code. Each shortens every start. */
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
