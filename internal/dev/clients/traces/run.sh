#!/bin/sh
# Checks traces that real instrumentations make of a tool loop, against a model on loopback.
# They pin other versions than the SDK clients do, so they get an environment of their own.
set -eu
cd "$(dirname "$0")/../../../.."
cache="$PWD/.cache/traces"
traces=internal/dev/clients/traces
PATH="$cache/venv/bin:$PATH"

[ -x "$cache/venv/bin/pip" ] || python3 -m venv "$cache/venv"
pip install --quiet --disable-pip-version-check -r $traces/requirements.txt
mypy --strict --cache-dir "$cache/mypy" $traces
go test -trimpath -count=1 -tags clients ./$traces "$@"
