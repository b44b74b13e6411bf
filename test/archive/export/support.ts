import { expect } from "bun:test";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { personTurnsIn } from "../../../src/archive/export/store.ts";
import { listNotes, openVault } from "../../../src/archive/export/vault.ts";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

/** Gives a maker of sandboxes with a vault at `~/Brain`, empty or copied from a fixture. */
export function useVaults() {
  const sandbox = useSandboxes();
  return (fixture = undefined) => {
    const box = sandbox();
    const root = box.path("~/Brain");
    mkdirSync(root);
    if (fixture) cpSync(join(ROOT, "test/fixtures/archive", fixture), root, { recursive: true });
    box.env.HERMES_VAULT_PATH = root;
    const files = (glob) => [...new Bun.Glob(glob).scanSync({ cwd: root, dot: true })].sort();
    return Object.assign(box, {
      async archive(...words) {
        const { code, stdout, stderr } = await box.perseus(["archive", ...words, "--json"]);
        expect(code, stderr).toBe(0);
        return { ...JSON.parse(stdout), stderr };
      },
      notes: () => files("Daily/*/**/*.md").map((name) => `~/Brain/${name.replaceAll("\\", "/")}`),
      everything: () =>
        files("**/*")
          .map((name) => `${name}\n${box.read(join(root, name))}`)
          .join("\n"),
      turns() {
        const ctx = new Context({ cwd: box.cwd, env: box.env, stderr() {} }, FEATURES);
        const vault = openVault(undefined, ctx);
        return [...listNotes(vault.daily).notes].flatMap((path) => personTurnsIn(path, vault, ctx));
      },
    });
  };
}
