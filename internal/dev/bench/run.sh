#!/bin/sh
# Installs the peers under .cache, builds callpact, and measures both. Arguments go to the harness.
set -eu
cd "$(dirname "$0")/../../.."
workload=$PWD/../shared/bench
cache=$PWD/.cache/bench
test -f "$workload/gen.py" || { echo "The workload is not at $workload, so there is nothing to measure." >&2; exit 2; }
if ! test -f "$cache/installed"; then
  python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet pytest==8.4.2 vcrpy==8.1.1 openai==2.29.0 jsonschema==4.26.0 syrupy==5.1.0
  npm install --silent --ignore-scripts --prefix "$cache/node" ajv@8.17.1
  touch "$cache/installed"
fi
"$cache/python/bin/pip" install --quiet pytest-recording==0.13.4
portkey=$cache/portkey/node_modules/@portkey-ai/gateway/build/start-server.js
test -f "$portkey" || npm install --silent --ignore-scripts --prefix "$cache/portkey" @portkey-ai/gateway@1.15.2
# invariant-ai needs an older openai than the other peers.
if ! test -d "$cache/invariant"; then
  python3 -m venv "$cache/invariant"
  "$cache/invariant/bin/pip" install --quiet invariant-ai==0.3.5
fi
if ! test -f "$cache/fea1ced/callpact"; then
  mkdir -p "$cache/fea1ced"
  git archive fea1ced | tar -x -C "$cache/fea1ced"
  CGO_ENABLED=0 go build -C "$cache/fea1ced" -trimpath -buildvcs=false -o callpact ./cmd/callpact
fi
CGO_ENABLED=0 go build -trimpath -buildvcs=false -o "$cache/callpact" ./cmd/callpact
go build -buildvcs=false -o "$cache/harness" ./internal/dev/bench
# The pytest peer wants some key, though it only reads its cassettes.
OPENAI_API_KEY=unused PATH=$cache:$cache/python/bin:$PATH NODE_PATH=$cache/node/node_modules "$cache/harness" --workload "$workload" --scratch "$cache/work" \
  --release "$cache/fea1ced/callpact" --portkey "$portkey" --invariant "$cache/invariant/bin/python" "$@"
[ $# -eq 0 ] || exit 0
sh internal/dev/bench/guard/run.sh "$cache/callpact"
go test ./internal/contract -run '^$' -bench Catalog
