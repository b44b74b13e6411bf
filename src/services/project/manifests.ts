import { sep } from "node:path";
import { changeStamp, fileFacts, listNames } from "../../system/files.ts";

/** The files that make a folder a package of its own. */
export const PACKAGE_MANIFEST =
  /^(?:(?:package|composer)\.json|deno\.jsonc?|go\.mod|(?:cargo|pyproject)\.toml|setup\.py|requirements\.txt|gemfile|pom\.xml|build\.gradle(?:\.kts)?|mix\.exs|package\.swift|pubspec\.yaml|build\.zig|.+\.(?:gemspec|[cf]sproj))$/i;

const OTHER_MANIFEST =
  /^(?:\.?justfile|(?:gnu)?makefile|(?:pip|rake)file|taskfile(?:\.dist)?\.ya?ml|(?:pnpm-workspace|\.pre-commit-config)\.yaml|go\.work|(?:\.?mise|rust-toolchain|tox)\.toml|tox\.ini|noxfile\.py|requirements-dev\.txt|\.nvmrc|\.(?:node-|python-|ruby-|bazel)version|settings\.gradle(?:\.kts)?|global\.json|.+\.slnx?|build\.zig\.zon|cmakelists\.txt|cmakepresets\.json|meson\.build|module\.bazel|workspace(?:\.bazel)?)$/i;

export const GRADLE_CATALOGUE = "gradle/libs.versions.toml";

/** Whether a file's text says something about a project. No other is opened, or a change to it would go unseen. */
export function isManifest(name: string): boolean {
  return name === GRADLE_CATALOGUE || PACKAGE_MANIFEST.test(name) || OTHER_MANIFEST.test(name);
}

/** Changes whenever what `readProject` finds in the workspace may have, and opens no file. */
export function projectSignature(workspace: string): string {
  const stamped = (name: string): string =>
    isManifest(name) ? `${name} ${changeStamp(fileFacts(workspace + sep + name))}` : name;
  const names = listNames(workspace);
  return (names.includes("gradle") ? [...names, GRADLE_CATALOGUE] : names).map(stamped).join("/");
}
