#!/bin/sh
# Compares the built-in checker with jsonschema/v5 on a million pairs (or $PAIRS), and with
# python-jsonschema on the 25,000 that `go test` uses.
set -eu
cd "$(dirname "$0")"
cache="$(cd ../../.. && pwd)/.cache/differential"
mkdir -p "$cache"

go test -count=1 -timeout 30m -v . -pairs "${PAIRS:-1000000}" -export "$cache/pairs.jsonl"

[ -x "$cache/venv/bin/pip" ] || python3 -m venv "$cache/venv"
"$cache/venv/bin/pip" install --quiet --disable-pip-version-check -r requirements.txt
"$cache/venv/bin/python" third_opinion.py "$cache/pairs.jsonl"
