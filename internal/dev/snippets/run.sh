#!/bin/sh
# Type-checks the manual's Python and TypeScript against the packages in integrations, and compiles its Go.
# It runs last in `make test-clients`, whose checkers and frameworks it uses.
set -eu
cd "$(dirname "$0")"
root=$(cd ../../.. && pwd)
tsc=$root/integrations/node/node_modules/.bin/tsc

echo "== The manual's snippets"
npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
"$tsc" --project "$root/integrations/node"
go test -count=1 . -tsc "$tsc" -mypy "$root/.cache/clients/venv/bin/mypy" -python "$root/.cache/clients/frameworks/bin/python" "$@"
