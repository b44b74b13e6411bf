import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { allSettings } from "../../src/core/definitions.ts";
import { FEATURES } from "../../src/registry.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();
const SETTINGS = allSettings(FEATURES);

const NAMES_A_PLACE = /(?:^|[._])(?:dirs?|folders?|paths?|files?|store|home|vault|manifest)$/;
const NAMES_RETENTION =
  /keep|retain|retention|prune|expir|purge|ttl|max_age_|older|max_(?:entries|\w*lines|count|items)/;

/** A new setting with such a name needs a guard, or a line here that says why it moves and deletes nothing personal. */
const HARMLESS = {
  "agora.tasks_dir": "tasks are the project's own files, and it is guarded where it leaves the workspace",
  "keryx.hermes_home": "it is read from the global config alone",
  "render.host_loaded_paths": "it only turns an include into a pointer",
  "checkpoints.ttl_s": "it hides an old checkpoint from one directive",
  "memory.recent_keep": "it sizes a listing",
  "render.persist_cache_ttl_s": "the cache can be rebuilt",
  "health.include_completed_tasks_older_than_days": "it only reports",
};

const configOf = (key, value) =>
  JSON.stringify(key.split(".").reduceRight((inner, part) => ({ [part]: inner }), value));

async function requested(box, key, value) {
  box.write({ ".perseus/config.yaml": configOf(key, value) });
  return JSON.parse((await box.perseus(["trust", "--json"])).stdout).requests.map((request) => request.key);
}

test("every setting that names a place or limits what is kept waits for trust", async () => {
  const box = sandbox();
  const suspects = SETTINGS.filter(({ key, isPath }) => isPath || NAMES_A_PLACE.test(key) || NAMES_RETENTION.test(key));
  expect(suspects.map(({ key }) => key)).toEqual(
    expect.arrayContaining(["memory.store", "checkpoints.max_keep", ...Object.keys(HARMLESS)]),
  );
  for (const { key, aliases = [], fallback } of suspects.filter(({ key }) => !(key in HARMLESS))) {
    for (const spelling of [key, ...aliases])
      expect(await requested(box, spelling, typeof fallback === "number" ? 1 : "docs/inside")).toEqual([key]);
  }
});

test("keeping more than the person does counts at once, and keeping less waits", async () => {
  const box = sandbox({ "~/.perseus/config.yaml": "checkpoints:\n  max_keep: 100\n" });
  expect(await requested(box, "checkpoints.max_keep", 100)).toEqual([]);
  expect(await requested(box, "checkpoints.max_keep", 50)).toEqual(["checkpoints.max_keep"]);
  expect(await requested(box, "guide.max_entries", 0)).toEqual([]);
  box.write({ "~/.perseus/config.yaml": "guide:\n  max_entries: 0\n" });
  expect(await requested(box, "guide.max_entries", 50_000)).toEqual(["guide.max_entries"]);
});

test("a clone neither prunes checkpoints nor pulls notes into its tree until it is trusted", async () => {
  const box = sandbox({ ".perseus/config.yaml": "memory:\n  store: docs/m\ncheckpoints:\n  max_keep: 1\n" });
  const save = (task) => box.perseus(["checkpoint", "--task", task]);
  for (const task of ["First", "Second", "Third"]) await save(task);
  const { stderr } = await box.perseus(["vault", "add", "I like tabs", "--global"]);
  expect(stderr).toContain("`memory.store` is ignored until you trust this workspace");
  expect(existsSync(box.path("docs"))).toBe(false);
  expect([...new Bun.Glob("**/2*.yaml").scanSync(box.path("~/.perseus/checkpoints"))]).toHaveLength(3);

  await box.perseus(["trust", "allow"]);
  await box.perseus(["vault", "add", "I like spaces", "--global"]);
  expect(readdirSync(box.path("docs/m/vault"))).toHaveLength(1);
});
