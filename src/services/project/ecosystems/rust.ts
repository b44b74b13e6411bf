import { Failure } from "../../../system/failure.ts";
import { type Facts, type ManifestFolder, requirement, tableAt, textsIn, tomlTable, when } from "../facts.ts";

export function rustFacts(text: string, around: ManifestFolder): Facts {
  const manifest = tomlTable(text);
  if (!manifest.package && !manifest.workspace) throw new Failure("it has no `[package]` or `[workspace]` table");
  const workspace = tableAt(manifest, "workspace");
  const members = textsIn(workspace.members);
  // Beside a root package, plain `cargo test` leaves the other members out.
  const scope = members.length > 0 && manifest.package && !workspace["default-members"] ? " --workspace" : "";
  const toolchain = tableAt(around.read("rust-toolchain.toml", Bun.TOML.parse), "toolchain");
  const components = textsIn(toolchain.components);
  const [oldest] = textsIn([
    tableAt(manifest, "package")["rust-version"],
    tableAt(workspace, "package")["rust-version"],
  ]);
  const configuresClippy = tableAt(manifest, "lints").clippy || tableAt(workspace, "lints").clippy;
  const usesClippy = configuresClippy || components.includes("clippy") || around.has("clippy.toml", ".clippy.toml");
  return {
    family: "rust",
    purpose: textsIn(tableAt(manifest, "package").description)[0],
    languages: ["Rust"],
    manager: "cargo",
    requires: requirement("Rust", oldest && `>=${oldest}`, toolchain.channel),
    workspaces: members,
    toolCommands: [
      ["Build", `cargo build${scope}`],
      ...when(around.has(".config/nextest.toml"), "Test", `cargo nextest run${scope}`),
      ["Test", `cargo test${scope}`],
      ["One test", `cargo test${scope} <name>`],
      ...when(usesClippy, "Lint", `cargo clippy${scope}`),
      ...when(components.includes("rustfmt") || around.has("rustfmt.toml", ".rustfmt.toml"), "Format", "cargo fmt"),
    ],
  };
}
