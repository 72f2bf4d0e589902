#!/bin/sh
# Usage: create.sh NAME WEIGHTS
# Adds a folder of ChatML safetensors to a running Ollama as NAME, at 8 bits, with a template
# that offers tools. Ollama gives a converted model none, and then refuses requests with tools.
set -eu
modelfile=$(mktemp)
trap 'rm -f "$modelfile"' EXIT
{
  printf 'FROM %s\nPARAMETER stop <|im_end|>\nTEMPLATE """' "$(cd "$2" && pwd)"
  cat "$(dirname "$0")/tools.gotmpl"
  printf '"""\n'
} >"$modelfile"
ollama create "$1" --quantize q8_0 --file "$modelfile"
