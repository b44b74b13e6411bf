import { Failure } from "../../../system/failure.ts";
import { type Facts, type ManifestFolder, requirement, tableAt, textsIn, when } from "../facts.ts";
import { GRADLE_CATALOGUE } from "../manifests.ts";
import type { Role } from "../roles.ts";

const MAVEN_PLUGINS: [artifact: string, Role, goal: string][] = [
  ["spotless-maven-plugin", "Format", "spotless:apply"],
  ["spring-javaformat-maven-plugin", "Format", "spring-javaformat:apply"],
  ["fmt-maven-plugin", "Format", "fmt:format"],
  ["formatter-maven-plugin", "Format", "formatter:format"],
  ["maven-checkstyle-plugin", "Lint", "checkstyle:check"],
];
/** The modules that it depends on have to be built too, and they have no such test. */
const IN_ONE_MODULE = " -pl <module> -am -Dsurefire.failIfNoSpecifiedTests=false";
/** A plug-in of the build's own can make its projects multiplatform, which then shows only in their folders. */
const MAX_PROJECTS_SEEN = 20;
const GRADLE_PLUGINS: [mention: RegExp, Role, task: string][] = [
  [/spotless/, "Format", "spotlessApply"],
  [/jlleitschuh|plugins\.ktlint/, "Format", "ktlintFormat"],
  [/kotlinter/, "Format", "formatKotlin"],
  [/io\.spring\.javaformat/, "Format", "format"],
  [/jlleitschuh|plugins\.ktlint/, "Lint", "ktlintCheck"],
  [/detekt/, "Lint", "detekt"],
  [/\bcheckstyle\b/, "Lint", "checkstyleMain"],
];

/** The wrapper of this folder or of the build that holds it, which brings the version that the project wants. */
function launcher(wrapper: string, program: string, around: ManifestFolder): string {
  if (around.has(wrapper)) return `./${wrapper}`;
  const steps = around.above().findIndex((folder) => folder.has(wrapper)) + 1;
  return steps > 0 ? "../".repeat(steps) + wrapper : program;
}

export function mavenFacts(text: string, around: ManifestFolder): Facts {
  const document = tableAt(Bun.XML.parse(text));
  if (!("project" in document)) throw new Failure("it has no `<project>` element");
  const project = tableAt(document, "project");
  const mvn = launcher("mvnw", "mvn", around);
  const plugins = [tableAt(project, "build", "plugins").plugin].flat().map((plugin) => tableAt(plugin).artifactId);
  const properties = tableAt(project, "properties");
  const versions = ["maven.compiler.release", "java.version", "maven.compiler.source"].map((key) => properties[key]);
  return {
    family: "jvm",
    languages: ["Java"],
    purpose: textsIn(project.description)[0],
    manager: "Maven",
    requires: requirement("Java", ...textsIn(versions).filter((version) => !version.includes("$"))),
    workspaces: textsIn(tableAt(project, "modules").module),
    toolCommands: [
      ["Build", `${mvn} package -DskipTests`],
      ["Test", `${mvn} test`],
      ["One test", `${mvn} test -Dtest=<class>${project.modules ? IN_ONE_MODULE : ""}`],
      ...MAVEN_PLUGINS.flatMap(([artifact, role, goal]) => when(plugins.includes(artifact), role, `${mvn} ${goal}`)),
    ],
  };
}

/** Gradle's files are programs, so this goes by what they mention. */
export function gradleFacts(_: string, around: ManifestFolder): Facts {
  const scripts = around.matching(/^(?:build|settings)\.gradle(?:\.kts)?$/);
  const code = scripts.map((name) => around.read(name, (text) => text.replace(/^[ \t]*\/\/.*/gm, ""))).join("\n");
  const gradle = launcher("gradlew", "gradle", around);
  const catalogue = around.read(GRADLE_CATALOGUE, (text) => text) ?? "";
  // A build may wrap `include` in a function of its own. Only a project's path starts with a colon.
  const includes = code.match(/^[ \t]*include(?:(?:\w+(?= ?\(["']:))? ?\([^()]*| .*)/gm) ?? [];
  const workspaces = includes.flatMap((line) => Array.from(line.matchAll(/["']:?([\w:.-]+)["']/g), (m) => m[1] ?? ""));
  // These builds have a test task for each target or variant, and their `test` is absent or takes no filter.
  const isMultiplatform =
    /kotlin[.("-]+multiplatform/i.test(code + catalogue) ||
    workspaces.slice(0, MAX_PROJECTS_SEEN).some((path) => around.has(`${path.replaceAll(":", "/")}/src/commonMain`));
  const hasPlainTests = !isMultiplatform && !/com\.android\.|plugins\.android/.test(code + catalogue);
  return {
    family: "jvm",
    languages: [/\bkotlin\b/.test(code) ? "Kotlin" : "Java"],
    purpose: /^description *= *(["'])(.+?)\1/m.exec(code)?.[2],
    manager: "Gradle",
    requires: requirement("Java", /(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)/.exec(code)?.[1]),
    workspaces,
    toolCommands: [
      ["Build", `${gradle} build`],
      ["Test", `${gradle} ${isMultiplatform ? "check" : "test"}`],
      ...when(hasPlainTests, "One test", `${gradle} ${workspaces.length > 0 ? ":<project>:" : ""}test --tests <class>`),
      ...GRADLE_PLUGINS.flatMap(([mention, role, task]) =>
        when(mention.test(code + catalogue), role, `${gradle} ${task}`),
      ),
      ...when(!isMultiplatform, "Check", `${gradle} check`),
    ],
  };
}
