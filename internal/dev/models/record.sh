#!/bin/sh
# Usage: serve.sh record.sh [FLAG...] SUITE...
# Records the suites on each server that serve.sh has started, in each of MODES.
set -eu
for server in ${SERVERS:-ollama}; do
  case $server in
  ollama) model=ollama/$LOCAL url=$OLLAMA_HOST ;;
  *) model=llamacpp/$LOCAL url=$LLAMA_URL/v1 ;;
  esac
  for mode in ${MODES:-native constrained}; do
    apart=
    [ "$mode" = native ] || apart="--mode $mode --as $model-$mode"
    # shellcheck disable=SC2086 # apart is a list of words
    go run ./cmd/callpact record --model "$model" --base-url "$url" --jobs 1 $apart "$@"
  done
done
