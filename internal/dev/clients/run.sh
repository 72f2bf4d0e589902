#!/bin/sh
# Checks callpact against the official Python and TypeScript SDKs, with no model: it lints the
# example agents and the test clients, replays the former, and puts the latter behind the proxy.
# It also gates an agent on each of four frameworks, and calls the tools of servers on the official MCP SDKs.
# Arguments go to `go test`, as in: run.sh -run 'Clients/python/gemini'
set -eu
cd "$(dirname "$0")/../../.."
cache="$PWD/.cache/clients"
clients=internal/dev/clients
agents=docs/agents
frameworks=$clients/frameworks
models=internal/dev/models
PATH="$cache/venv/bin:$PWD/$clients/node_modules/.bin:$PATH"

echo '== Install'
[ -x "$cache/venv/bin/pip" ] || python3 -m venv "$cache/venv"
pip install --quiet --disable-pip-version-check -r $clients/requirements.txt
# The frameworks need other versions of the SDKs, so they have an environment of their own.
[ -x "$cache/frameworks/bin/pip" ] || python3 -m venv "$cache/frameworks"
"$cache/frameworks/bin/pip" install --quiet --disable-pip-version-check -r $frameworks/requirements.txt
for folder in $agents $clients $frameworks; do
  (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
done
go build -buildvcs=false -o "$cache/callpact" ./cmd/callpact

echo '== Lint'
ruff check --no-cache --config $clients/ruff.toml $agents $clients $models
ruff format --no-cache --config $clients/ruff.toml --diff $agents/*.py $clients/python $frameworks/*.py $models
mypy --strict --cache-dir "$cache/mypy" $agents/*.py $clients/python $models
mypy --strict --cache-dir "$cache/mypy-frameworks" --python-executable "$cache/frameworks/bin/python" $frameworks/*.py
oxlint --deny-warnings --deny correctness --deny suspicious $agents/*.ts $clients/typescript $frameworks/*.ts
tsc --project $agents
tsc --project $clients
tsc --project $frameworks

echo '== Replay the example agents'
"$cache/callpact" replay --dir $agents

echo '== Drive the proxy with each client and framework, and call each MCP server'
go test -count=1 -timeout 30m -tags clients ./$clients -callpact "$cache/callpact" -frameworks-python "$cache/frameworks/bin/python" "$@"
