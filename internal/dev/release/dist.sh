#!/bin/sh
# Usage: dist.sh [OS/ARCH...]
# Builds a static archive for each platform into dist/, with their checksums.
set -eu
cd "$(dirname "$0")/../../.."
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo devel)}
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
rm -rf dist
for platform in "$@"; do
  os=${platform%/*}
  name=callpact_${version}_${os}_${platform#*/}
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=${platform#*/} go build -trimpath -buildvcs=false -o "dist/$name/" \
    -ldflags "-s -w -X github.com/callpact/callpact/internal/base/version.release=$version" ./cmd/callpact
  cp README.md "dist/$name/"
  if [ "$os" = windows ]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
done
cd dist
if command -v sha256sum >/dev/null; then sha256sum callpact_* >checksums.txt; else shasum -a 256 callpact_* >checksums.txt; fi
cat checksums.txt
