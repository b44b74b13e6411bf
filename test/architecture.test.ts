// Holds the code to the rules of spec/architecture.md.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "./support/sandbox.ts";

const OUTSIDE_WORLD =
  /"node:(?:fs|child_process|net|https?|os|tty)|"bun:sqlite"|\bBun\.(?:spawn|file|write|serve|connect|listen|which|\$)|(?<![.\w])fetch\(|\bprocess\.(?:env|cwd|std(?:in|out|err)|kill)|\.scanSync\(/;

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const find = (pattern) => Array.from(new Bun.Glob(pattern).scanSync(ROOT), (path) => path.replaceAll("\\", "/"));

// The page's table is the list of areas, so that the two cannot differ.
const AREAS = Array.from(read("spec/architecture.md").matchAll(/^\| `(\w+)\/` \|/gm), (match) => match[1]);
const ORDER = ["scripts", "main.ts", "registry.ts", ...AREAS];
const FEATURE_AREAS = AREAS.slice(0, AREAS.indexOf("language"));

const files = [...find("src/**/*.{ts,tsx}"), ...find("scripts/**/*.ts")].map((path) => {
  const text = read(path);
  const resolved = (name) => (name.startsWith(".") ? posix.join(posix.dirname(path), name) : name);
  const named = Array.from(
    text.matchAll(/(?:from |import |import\(\s*|require\()"(\.[^"]+\.tsx?)"/g),
    (match) => match[1],
  );
  const transpiler = new Bun.Transpiler({ loader: path.endsWith(".tsx") ? "tsx" : "ts" });
  const eager = transpiler.scanImports(text.replace(/^#!.*/, "")).filter(({ kind }) => kind === "import-statement");
  return { path, text, imports: named.map(resolved), eager: eager.map(({ path }) => resolved(path)) };
});
const sources = files.filter(({ path }) => path.startsWith("src/"));
const imports = files.flatMap(({ path, imports }) => imports.map((to) => ({ from: path, to })));
const listed = (found) => [...new Set(found.map(({ from, to }) => `${from} → ${to}`))];

const areaOf = (path) => path.split("/")[path.startsWith("src/") ? 1 : 0];

/** The area, where that is one feature, and otherwise its folder. */
function featureOf(path) {
  const [, area, folder, ...rest] = path.split("/");
  if (!FEATURE_AREAS.includes(areaOf(path))) return undefined;
  return rest.length === 0 || area === "attention" ? area : `${area}/${folder}`;
}

/** One cycle for each edge that closes one. */
function cyclesIn(edges) {
  const leaving = Map.groupBy(edges, ({ from }) => from);
  const done = new Set();
  const visit = (node, trail) => {
    if (trail.includes(node)) return [[...trail.slice(trail.indexOf(node)), node].join(" → ")];
    if (done.has(node)) return [];
    done.add(node);
    return (leaving.get(node) ?? []).flatMap(({ to }) => visit(to, [...trail, node]));
  };
  return [...new Set([...leaving.keys()].flatMap((node) => visit(node, [])))];
}

const publicLines = AREAS.flatMap((area) =>
  Array.from(read(`src/${area}/public.txt`).matchAll(/^(!?)([^#\s]+)/gm), ([, negation, pattern]) => ({
    place: `src/${area}/public.txt: ${negation}${pattern}`,
    isPrivate: negation === "!",
    glob: new Bun.Glob(`src/${area}/${pattern}`),
  })),
);
const crossing = imports.filter(({ from, to }) => AREAS.includes(areaOf(to)) && areaOf(from) !== areaOf(to));

test("every file is in an area, and imports point down the list", () => {
  const rank = (path) => ORDER.indexOf(areaOf(path));
  expect(sources.map(({ path }) => path).filter((path) => rank(path) < 0)).toEqual([]);
  expect(listed(imports.filter(({ from, to }) => areaOf(from) !== "scripts" && rank(to) < rank(from)))).toEqual([]);
});

test("an area is used only through the modules in its public.txt", () => {
  const isAllowed = ({ from, to }) => {
    if (from === "src/registry.ts" && to.endsWith("/feature.ts")) return true;
    const lines = publicLines.filter(({ glob }) => glob.match(to));
    return lines.length > 0 && !lines.some(({ isPrivate }) => isPrivate);
  };
  expect(listed(crossing.filter((edge) => !isAllowed(edge)))).toEqual([]);
});

test("a public.txt has no line that could be deleted", () => {
  const isNeeded = ({ isPrivate, glob }) =>
    isPrivate ? sources.some(({ path }) => glob.match(path)) : crossing.some(({ to }) => glob.match(to));
  expect(publicLines.filter((line) => !isNeeded(line)).map(({ place }) => place)).toEqual([]);
});

test("features use each other without cycles", () => {
  const edges = imports.map(({ from, to }) => ({ from: featureOf(from), to: featureOf(to) }));
  expect(cyclesIn(edges.filter(({ from, to }) => from && to && from !== to))).toEqual([]);
});

test("modules load each other without cycles", () => {
  expect(cyclesIn(files.flatMap(({ path, eager }) => eager.map((to) => ({ from: path, to }))))).toEqual([]);
});

test("only system/ touches the outside", () => {
  const touching = sources.filter(
    ({ path, text }) => areaOf(path) !== "system" && !path.includes("/browser/") && OUTSIDE_WORLD.test(text),
  );
  expect(touching.map(({ path, text }) => `${path}: ${OUTSIDE_WORLD.exec(text)[0]}`)).toEqual([]);
});

test("text/ is pure: of system/ it knows only the error type", () => {
  const reached = crossing.filter(({ from, to }) => areaOf(from) === "text" && to !== "src/system/failure.ts");
  expect(listed(reached)).toEqual([]);
});

test("start-up loads declarations only: no library, and no feature's code", () => {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const loaded = new Set(["src/main.ts", ...byPath.get("src/registry.ts").imports]);
  for (const path of loaded) for (const target of byPath.get(path)?.eager ?? []) loaded.add(target);
  const isLibrary = (name) => !/^(?:src\/|templates\/|package\.json|node:|bun:)/.test(name);
  const isFeatureCode = (path) =>
    featureOf(path) && featureOf(path) !== "cli" && !/\/(?:feature|declarations|settings)\.ts$/.test(path);
  expect([...loaded].filter((name) => isLibrary(name) || isFeatureCode(name))).toEqual([]);
});

test("test/ mirrors the areas", () => {
  const unmirrored = ["fixtures", "manual", "releases", "support", "surface"];
  const folders = (path) =>
    readdirSync(join(ROOT, "test", path), { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !unmirrored.includes(entry.name))
      .map(({ name }) => posix.join(path, name));
  const mirrors = folders(".").flatMap((area) => [area, ...folders(area)]);
  expect(mirrors.filter((path) => !existsSync(join(ROOT, "src", path)))).toEqual([]);
});

test("the npm package holds every script that compiles it", () => {
  const needed = new Set(["scripts/build/compile.ts"]);
  for (const path of needed)
    for (const { from, to } of imports) if (from === path && areaOf(to) === "scripts") needed.add(to);
  expect(JSON.parse(read("package.json")).files).toEqual(expect.arrayContaining([...needed]));
});
