#!/bin/sh
# Usage: run.sh BINARY
# Times both guards, from this checkout, with that binary as their co-process.
set -eu
cd "$(dirname "$0")/../../../.."
here=internal/dev/bench/guard
(cd integrations/node && npm ci --silent --ignore-scripts --no-audit --prefer-offline && node_modules/.bin/tsc)
export CALLPACT_BINARY="$1" PYTHONPATH=integrations/python/src
python3 $here/turns.py | python3 $here/latency.py
python3 $here/turns.py | node $here/latency.mjs
