#!/bin/sh
# Usage: serve.sh trial.sh
# Records an agent that runs every call on Reservo's cases, first straight to the model and then through the gateway.
# A recording holds what the agent got, so each of its calls has reached a tool.
set -eu
work=${TRIAL_DIR:-$(mktemp -d)}
mkdir -p "$work/bin" "$work/cases/trial"
go build -o "$work/bin" ./cmd/callpact ./cmd/reservo ./internal/dev/models/desk
cp -R cases/reservo "$work/cases"
cd "$work"
PATH=$work/bin:$PATH

# The same rules and cases, without what only a direct suite has.
{
  printf 'callpact: 1\nagent: [desk]\ntimeouts: {agent: 20m}\n'
  sed -n '/^catalogs:/,$p' cases/reservo/suite.yaml | sed -e '/^    script:/,/^$/d' -e '/^    tools:$/,/ask-first/d'
} >cases/trial/suite.yaml

port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
callpact serve --suite reservo --listen ":$port" --log gateway.jsonl &
gateway=$!
trap 'kill $gateway' EXIT

callpact record trial --jobs 1 --model "ollama/$LOCAL" --as straight --base-url "$OLLAMA_HOST"
callpact record trial --jobs 1 --model "ollama/$LOCAL" --as gateway --base-url "http://127.0.0.1:$port/ollama"
callpact accept trial
cat golden/trial/*.golden
curl --silent --noproxy '*' "http://127.0.0.1:$port/metrics" | grep '^callpact_'
