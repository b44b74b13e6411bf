#!/bin/sh
# Installs Perseus on Linux or macOS, without root.
#   PERSEUS_VERSION       such as 2.0.0; by default the latest
#   PERSEUS_INSTALL_DIR   by default ~/.local/bin
#   PERSEUS_BASE_URL      the address of a folder that holds a release's files, such as a mirror

# A shell runs none of a group until it has read the closing brace, so a copy that was cut off does nothing.
{
  set -eu

  # scripts/release fills this in.
  repository=''

  fail() {
    printf 'perseus install: %s\n' "$1" >&2
    exit 1
  }

  has() {
    command -v "$1" >/dev/null 2>&1
  }

  quoted() {
    printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
  }

  find_target() {
    case $(uname -m) in
      x86_64 | amd64) processor=x64 ;;
      aarch64 | arm64) processor=arm64 ;;
      *) fail "there is no build for the processor $(uname -m). Perseus needs x64 or 64-bit Arm." ;;
    esac
    case $(uname -s) in
      Linux)
        target=linux-$processor
        if ldd --version 2>&1 | grep -qi musl; then target=$target-musl; fi
        ;;
      Darwin)
        # Under Rosetta, uname reports the emulated processor.
        if [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then processor=arm64; fi
        target=darwin-$processor
        ;;
      MINGW* | MSYS* | CYGWIN*) fail "this is Windows. Run install.ps1 in PowerShell." ;;
      *) fail "there is no build for $(uname -s). Perseus runs on Linux, macOS and Windows." ;;
    esac
  }

  find_release() {
    if [ -n "${PERSEUS_BASE_URL:-}" ]; then
      release=${PERSEUS_BASE_URL%/}
    elif [ -z "$repository" ]; then
      fail "this copy names no repository to download from. Set PERSEUS_BASE_URL to the address of a release's files."
    elif [ "$version" = latest ]; then
      release=https://github.com/$repository/releases/latest/download
    else
      release=https://github.com/$repository/releases/download/v$version
    fi
  }

  download() {
    if has curl; then
      curl -fsSL --proto-redir =https --connect-timeout 30 --speed-time 60 -o "$stage/$1" "$release/$1"
    elif has wget; then
      # No -T: some builds of BusyBox crash on it.
      wget -q -O "$stage/$1" "$release/$1"
    else
      fail "there is nothing to download with. Install curl or wget."
    fi || fail "cannot download $release/$1. Nothing was changed; check the address and the version, and try again."
  }

  verify() {
    expected=$(awk -v name="$1" '$2 == name { print $1 }' "$stage/SHA256SUMS")
    [ -n "$expected" ] || fail "$release/SHA256SUMS does not list $1. Nothing was changed."
    if has sha256sum; then
      actual=$(sha256sum <"$stage/$1")
    elif has shasum; then
      actual=$(shasum -a 256 <"$stage/$1")
    else
      fail "there is nothing to verify the download with. Install sha256sum or shasum."
    fi
    [ "${actual%% *}" = "$expected" ] || fail "$1 does not match its checksum. Nothing was changed; try again."
  }

  try_binary() {
    if ! installed=$("$stage/perseus" --version </dev/null); then
      case $target in *-musl) remedy=" On Alpine, first run: apk add libstdc++" ;; *) remedy= ;; esac
      fail "the $target build does not start here. Nothing was changed.$remedy"
    fi
    if [ "$version" != latest ] && [ "$installed" != "perseus $version" ]; then
      fail "$release holds $installed, not $version. Nothing was changed."
    fi
  }

  explain_path() {
    found=$(command -v perseus || true)
    if [ -n "$found" ] && cmp -s "$found" "$folder/perseus"; then
      echo "Next, in a repository: perseus init"
      return
    fi
    if [ -n "$found" ]; then printf 'Another perseus comes first on your PATH: %s\n' "$found"; fi
    line="export PATH=$(quoted "$folder"):\"\$PATH\""
    case ${SHELL:-} in
      */fish) profile=.config/fish/config.fish line="fish_add_path --move $(quoted "$folder")" ;;
      */zsh) profile=.zshrc ;;
      */bash) if [ "$(uname -s)" = Darwin ]; then profile=.bash_profile; else profile=.bashrc; fi ;;
      *) profile=.profile ;;
    esac
    printf 'To put it on your PATH, run this line and add it to ~/%s:\n  %s\n' "$profile" "$line"
  }

  version=${PERSEUS_VERSION:-latest}
  version=${version#v}
  case $version in *[!0-9A-Za-z.-]*) fail "PERSEUS_VERSION is not a version. Write it like 2.0.0." ;; esac
  folder=${PERSEUS_INSTALL_DIR:-${HOME:?set HOME or PERSEUS_INSTALL_DIR}/.local/bin}
  case $folder in /*) ;; *) folder=$PWD/$folder ;; esac
  [ ! -d "$folder/perseus" ] || fail "$folder/perseus is a folder. Move it, or set PERSEUS_INSTALL_DIR."
  find_target
  find_release

  # On the same file system as the old binary, so that the last step is one rename.
  stage=$(mkdir -p "$folder" && mktemp -d "$folder/.perseus-install.XXXXXX") ||
    fail "cannot write in $folder. Set PERSEUS_INSTALL_DIR to a folder of your own."
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM

  archive=perseus-$target.tar.gz
  printf 'Downloading %s\n' "$release/$archive" >&2
  download SHA256SUMS
  download "$archive"
  verify "$archive"
  (cd "$stage" && tar -xzf "$archive" perseus) || fail "cannot unpack $archive in $folder. Nothing was changed."
  chmod 755 "$stage/perseus"
  try_binary
  mv -f "$stage/perseus" "$folder/perseus"
  printf 'Installed %s as %s\n' "$installed" "$folder/perseus"
  explain_path
}
