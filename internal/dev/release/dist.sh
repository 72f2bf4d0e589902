#!/bin/sh
# Usage: dist.sh [OS/ARCH...]
# Builds a static archive, a wheel and an npm package for each platform into dist/, with their checksums.
set -eu
cd "$(dirname "$0")/../../.."
root=$PWD
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo devel)}
npm_version=$(echo "$version" | sed -E 's/^v?([0-9]+\.[0-9]+\.[0-9]+)$/\1/; t
s/[^0-9A-Za-z]+/-/g; s/^/0.0.0-g/')
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist

builder=.cache/dist/bin
[ -x $builder/pip ] || python3 -m venv .cache/dist
$builder/pip install --quiet --disable-pip-version-check "$(grep -o 'hatchling==[0-9.]*' integrations/python/pyproject.toml)"
(cd integrations/node && npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error)

archive() {
  tar --exclude node_modules --exclude __pycache__ -cf - README.md docs | tar -C "$stage/$name" -xf -
  if [ "$os" = windows ]; then
    (cd "$stage" && zip -qr "$root/dist/$name.zip" "$name")
  else
    tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
  fi
}

wheel() {
  (cd integrations/python && VERSION_OF_CALLPACT=$version CALLPACT_PLATFORM=$platform CALLPACT_BUILT=$stage/$name \
    "$root/$builder/python" -m hatchling build --target wheel --directory "$root/dist" >/dev/null)
}

# npm_platform stages the package that holds only the binary. The main one does not depend on it, or npm would ask a
# registry for it.
npm_platform() {
  node_os=$(echo "$os" | sed s/windows/win32/) cpu=$(echo "$arch" | sed s/amd64/x64/)
  folder=$stage/npm/$node_os-$cpu
  mkdir -p "$folder/bin"
  cp "$stage/$name"/callpact* "$folder/bin/"
  printf '{"name": "@callpact/%s", "version": "%s", "os": ["%s"], "cpu": ["%s"], "preferUnplugged": true}\n' \
    "$node_os-$cpu" "$npm_version" "$node_os" "$cpu" >"$folder/package.json"
}

mkdir -p "$stage/npm/main"
cp integrations/node/package.json "$stage/npm/main/"
integrations/node/node_modules/.bin/tsc --project integrations/node --outDir "$stage/npm/main/lib"
(cd "$stage/npm/main" && npm pkg delete scripts devDependencies && npm pkg set version="$npm_version")

for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/}
  name=callpact_${version}_${os}_$arch
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -buildvcs=false -o "$stage/$name/" \
    -ldflags "-s -w -X github.com/callpact/callpact/internal/base/version.release=$version" ./cmd/callpact
  archive
  wheel
  npm_platform
done
npm pack --loglevel=error --pack-destination dist "$stage"/npm/* >/dev/null

cd dist
if command -v sha256sum >/dev/null; then sha256sum callpact* >checksums.txt; else shasum -a 256 callpact* >checksums.txt; fi
cat checksums.txt
