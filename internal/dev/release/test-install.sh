#!/bin/sh
# Installs callpact outside the checkout, from this platform's archive in dist/ and from a git URL,
# and starts a workspace with each.
set -eu
root=$(cd "$(dirname "$0")/../../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

try() {
  mkdir "$scratch/$1"
  (cd "$scratch/$1" && "$2" version && "$2" init && "$2" replay)
  echo "ok: installed from $1"
}

(cd "$root/dist" && sha256sum --check --quiet checksums.txt)
tar -C "$scratch" --strip-components 1 -xzf "$root"/dist/callpact_*_"$(go env GOOS)_$(go env GOARCH)".tar.gz
try archive "$scratch/callpact"
cmp "$root/docs/tutorial.md" "$scratch/docs/tutorial.md"

# With CRLF line ends, as Git checks out on Windows.
git clone --quiet --config core.autocrlf=true "file://$root" "$scratch/clone"
make -s -C "$scratch/clone" install PREFIX="$scratch/prefix"
try git "$scratch/prefix/bin/callpact"
(cd "$root" && "$scratch/callpact" replay) >"$scratch/lf.txt"
make -s -C "$scratch/clone" replay | cmp - "$scratch/lf.txt"
test -z "$(git -C "$scratch/clone" status --porcelain)"
echo "ok: a CRLF checkout replays to the same bytes, and stays unchanged"
