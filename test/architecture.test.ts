import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "./support/sandbox.ts";

const LAYERS = [
  "main.ts",
  "registry.ts",
  "cli",
  "servers",
  "assistants",
  "team",
  "attention",
  "archive",
  "skills",
  "memory",
  "context",
  "services",
  "language",
  "search",
  "core",
  "text",
  "system",
];
const OUTSIDE_WORLD =
  /"node:(?:fs|child_process|net|https?|os|tty)|"bun:sqlite"|\bBun\.(?:spawn|file|write|serve|connect|listen|which|\$)|(?<![.\w])fetch\(|\bprocess\.(?:env|cwd|std(?:in|out|err)|kill)|\.scanSync\(/;

const transpiler = new Bun.Transpiler({ loader: "tsx" });
const sources = [...new Bun.Glob("**/*.{ts,tsx}").scanSync(join(ROOT, "src"))].map((name) => {
  const path = name.replaceAll("\\", "/");
  const text = readFileSync(join(ROOT, "src", name), "utf8");
  const local = (specifiers) =>
    specifiers
      .filter((specifier) => specifier.startsWith("."))
      .map((specifier) => posix.join(posix.dirname(path), specifier))
      .filter((target) => !target.startsWith(".."));
  const named = Array.from(text.matchAll(/(?:from |import\(|require\()"([^"]+)"/g), (match) => match[1]);
  const eager = transpiler.scanImports(text).filter(({ kind }) => kind === "import-statement");
  return {
    path,
    text,
    imports: local(named),
    eager: eager.map(({ path }) => path),
    eagerLocal: local(eager.map(({ path }) => path)),
  };
});

const layerOf = (path) => LAYERS.indexOf(path.split("/")[0]);
const featureOf = (path) =>
  path.startsWith("attention/")
    ? "attention"
    : layerOf(path) < LAYERS.indexOf("language") && path.split("/").length > 2
      ? path.split("/").slice(0, 2).join("/")
      : undefined;

test("every file is in a layer, and imports point down the layers", () => {
  expect(sources.filter(({ path }) => layerOf(path) < 0).map(({ path }) => path)).toEqual([]);
  const upward = sources.flatMap(({ path, imports }) =>
    imports.filter((target) => layerOf(target) < layerOf(path)).map((target) => `${path} → ${target}`),
  );
  expect(upward).toEqual([]);
});

test("only system/ touches the outside", () => {
  const touching = sources.filter(
    ({ path, text }) => !path.startsWith("system/") && !path.includes("/browser/") && OUTSIDE_WORLD.test(text),
  );
  expect(touching.map(({ path, text }) => `${path}: ${OUTSIDE_WORLD.exec(text)[0]}`)).toEqual([]);
});

test("text/ is pure: of system/ it knows only the error type", () => {
  const reached = sources.filter(({ path }) => path.startsWith("text/")).flatMap(({ imports }) => imports);
  expect(new Set(reached.filter((target) => target.startsWith("system/")))).toEqual(new Set(["system/failure.ts"]));
});

test("features use each other without cycles", () => {
  const uses = new Map();
  for (const { path, imports } of sources) {
    const from = featureOf(path);
    for (const to of imports.map(featureOf))
      if (from && to && to !== from) uses.set(from, new Set(uses.get(from)).add(to));
  }
  const cyclesFrom = (trail) =>
    [...(uses.get(trail.at(-1)) ?? [])].flatMap((next) =>
      trail.includes(next) ? [[...trail, next].join(" → ")] : cyclesFrom([...trail, next]),
    );
  expect([...uses.keys()].flatMap((feature) => cyclesFrom([feature]))).toEqual([]);
});

test("start-up loads declarations only: no library, and no feature's code", () => {
  const loaded = new Set(["main.ts", ...sources.find(({ path }) => path === "registry.ts").imports]);
  const libraries = new Set();
  for (const path of loaded) {
    const source = sources.find((candidate) => candidate.path === path);
    for (const target of source?.eagerLocal ?? []) loaded.add(target);
    for (const name of source?.eager ?? []) if (!/^(?:\.|node:|bun:)/.test(name)) libraries.add(name);
  }
  expect([...libraries]).toEqual([]);
  expect(
    [...loaded].filter((path) => featureOf(path) && !/[/-](?:feature|declarations|settings)\.ts$/.test(path)),
  ).toEqual([]);
});
