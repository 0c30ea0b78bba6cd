#!/bin/sh
# Installs the stepwell binary on Linux or macOS, once its checksum is confirmed.
#
#   STEPWELL_VERSION      such as 1.0.0; the latest by default
#   STEPWELL_INSTALL_DIR  ~/.local/bin by default
#   STEPWELL_RELEASES     the releases page; a release's own copy of this script knows it
set -eu

fail() {
  printf 'error: %s\n  %s\n' "$1" "$2" >&2
  exit 1
}

target() {
  other="Install it with npm instead, as the README says."
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "this script has no binary for $(uname -s)" "On Windows, use install.ps1. $other" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$system-x64" ;;
    aarch64 | arm64) echo "$system-arm64" ;;
    *) fail "there is no binary for $(uname -m)" "$other" ;;
  esac
}

download() {
  curl --fail --silent --show-error --location --output "$scratch/$1" "$base/$1" ||
    fail "cannot download $base/$1" "Check your connection and STEPWELL_VERSION."
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# All of it is in a function, so that a download that breaks off runs nothing.
main() {
  releases=${STEPWELL_RELEASES:-@RELEASES@}
  case $releases in
    @*) fail "this copy of the script belongs to no release" \
      "Take install.sh from a release, or set STEPWELL_RELEASES." ;;
  esac
  base=$releases/latest/download
  [ -z "${STEPWELL_VERSION:-}" ] || base=$releases/download/v${STEPWELL_VERSION#v}
  folder=${STEPWELL_INSTALL_DIR:-$HOME/.local/bin}
  archive=stepwell-$(target).tar.gz

  # Beside the binary, so that the last step is a rename, which a running stepwell survives.
  mkdir -p "$folder"
  scratch=$(mktemp -d "$folder/.stepwell.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' INT TERM
  download SHA256SUMS
  download "$archive"
  grep -Fqx "$(checksum <"$scratch/$archive")  $archive" "$scratch/SHA256SUMS" ||
    fail "the checksum of $archive is not the one in SHA256SUMS" "Nothing was installed. Try again."

  tar -xzf "$scratch/$archive" -C "$scratch" stepwell
  version=$("$scratch/stepwell" --version </dev/null) ||
    fail "the binary does not start on this system; on Linux it needs glibc" \
      "Nothing was installed. Use npm instead, as the README says."
  mv -f "$scratch/stepwell" "$folder/stepwell"
  echo "Installed stepwell $version as $folder/stepwell"
  case :$PATH: in
    *:"$folder":*) ;;
    *) echo "Add $folder to your PATH to run it as stepwell." ;;
  esac
}

main
