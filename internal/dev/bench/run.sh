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
CGO_ENABLED=0 go build -trimpath -buildvcs=false -o "$cache/callpact" ./cmd/callpact
go build -buildvcs=false -o "$cache/harness" ./internal/dev/bench
# The pytest peer wants some key, though it only reads its cassettes.
OPENAI_API_KEY=unused PATH=$cache:$cache/python/bin:$PATH NODE_PATH=$cache/node/node_modules "$cache/harness" --workload "$workload" --scratch "$cache/work" "$@"
sh internal/dev/bench/guard/run.sh "$cache/callpact"
go test ./internal/contract -run '^$' -bench Catalog
