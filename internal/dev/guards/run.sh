#!/bin/sh
# Lints, type-checks and tests the Python and npm packages, with each adapter in its framework against the mock model.
# It runs last in `make test-clients`, whose linters and frameworks it uses.
set -eu
cd "$(dirname "$0")/../../.."
root=$PWD
cache=$root/.cache/guards
clients=$root/internal/dev/clients
tools=$root/.cache/clients/venv/bin
python=$root/.cache/clients/frameworks/bin/python

echo '== Install'
"$python" -m pip install --quiet --disable-pip-version-check -r integrations/python/tests/requirements.txt
(cd integrations/node && npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error)
ln -sfn "$clients/frameworks/node_modules" integrations/node/test/node_modules
go build -trimpath -buildvcs=false -o "$cache/" ./cmd/callpact ./internal/dev/mock/serve
export CALLPACT_BINARY="$cache/callpact" LANGSMITH_TRACING=false

echo '== Python'
cd "$root/integrations/python"
"$tools/ruff" check --no-cache . ../../internal/dev/bench --config pyproject.toml
"$tools/ruff" format --no-cache --diff . ../../internal/dev/bench --config pyproject.toml
"$tools/mypy" --strict --python-executable "$python" --cache-dir "$cache/mypy" src hatch_build.py ../../internal/dev/bench
"$cache/serve" ../testdata/answers.json "$python" -m pytest -q -p no:cacheprovider

echo '== TypeScript'
cd "$root/integrations/node"
"$clients/node_modules/.bin/oxlint" --deny-warnings src test/*.ts
node_modules/.bin/tsc
node_modules/.bin/tsc --project test
"$cache/serve" ../testdata/answers.json node --expose-gc --test test/out/*.test.js
