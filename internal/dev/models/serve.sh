#!/bin/sh
# Usage: serve.sh [COMMAND...]
# Serves the model LOCAL on free loopback ports for as long as the command runs, or until interrupted. What is missing is first
# installed, downloaded and converted in MODEL_CACHE. The command finds the servers in OLLAMA_HOST and LLAMA_URL.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
: "${LOCAL:=granite4:350m-q8}" "${SERVERS:=ollama}" "${THREADS:=1}" "${MODEL_CACHE:=$here/../../../.cache/models}"
export LOCAL
family=${LOCAL%:*}

fail() {
  printf '%s\n' "$*" >&2
  exit 2
}

case $LOCAL in
granite4:350m-q8) repository=ibm-granite/granite-4.0-350m ;;
smollm3:3b-q8) repository=HuggingFaceTB/SmolLM3-3B ;;
smollm2:1.7b-q8) repository=HuggingFaceTB/SmolLM2-1.7B-Instruct ;;
smollm2:360m-q8) repository=HuggingFaceTB/SmolLM2-360M-Instruct ;;
*) fail "LOCAL is $LOCAL; make it granite4:350m-q8, smollm3:3b-q8, smollm2:1.7b-q8 or smollm2:360m-q8" ;;
esac
for program in micromamba python3 curl; do
  command -v $program >/dev/null || fail "$program is not on the PATH; install it"
done

mkdir -p "$MODEL_CACHE"
cache=$(cd "$MODEL_CACHE" && pwd)
weights=$cache/weights/${repository#*/}
gguf=$cache/weights/${repository#*/}.gguf
scratch=$(mktemp -d "$cache/run.XXXXXX")
started=

stop() {
  for pid in $started; do
    if kill "$pid" 2>/dev/null; then wait "$pid" || true; fi
  done
  rm -rf "$scratch"
}
trap stop EXIT
trap 'exit 130' HUP INT TERM

# Each server has a prefix of its own: in a shared one, Ollama loads llama.cpp's ggml and fails every request.
install_server() {
  [ ! -e "$cache/$1/installed" ] || return 0
  echo "== Install $1"
  rm -rf "${cache:?}/$1"
  MAMBA_ROOT_PREFIX=$cache/mamba micromamba create --yes --quiet --prefix "$cache/$1" --override-channels --channel conda-forge "$1=$2=cpu*"
  touch "$cache/$1/installed"
}

download() {
  echo "== Download $repository"
  python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet --no-cache-dir --disable-pip-version-check -r "$here/requirements.txt"
  HF_HOME=$cache/huggingface HF_HUB_DISABLE_TELEMETRY=1 "$cache/python/bin/hf" download "$repository" --quiet --local-dir "$weights" \
    --include '*.json' --include '*.safetensors' --include '*.jinja' --include merges.txt
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# start URL COMMAND... runs a server in the background, and waits until the URL answers.
start() {
  ready=$1
  shift
  "$@" >>"$scratch/log" 2>&1 &
  started="$started $!"
  until curl --silent --fail --noproxy '*' --output /dev/null "$ready"; do
    kill -0 $! 2>/dev/null || fail "the server stopped: $(tail -n 20 "$scratch/log")"
    sleep 1
  done
}

# Ollama keeps a key under HOME.
ollama() {
  HOME=$cache "$cache/ollama/bin/ollama" "$@" 2>"$scratch/said" || fail "ollama $1 failed: $(tail -n 5 "$scratch/said")"
}

start_ollama() {
  [ ! -e "$scratch/ollama" ] || return 0
  install_server ollama 0.24.0
  OLLAMA_HOST=http://127.0.0.1:$(free_port)
  export OLLAMA_HOST
  start "$OLLAMA_HOST" env HOME="$cache" OLLAMA_MODELS="$cache/ollama-models" OLLAMA_NO_CLOUD=1 OLLAMA_NOPRUNE=1 "$cache/ollama/bin/ollama" serve
  touch "$scratch/ollama"
}

convert() {
  echo "== Convert $repository"
  if [ "$family" = smollm2 ]; then
    start_ollama
    printf 'FROM "%s"\n' "$weights" >"$scratch/Modelfile"
    ollama create "$LOCAL" --quantize q8_0 --file "$scratch/Modelfile"
    ln -f "$(ollama show --modelfile "$LOCAL" | sed -n 's/^FROM //p')" "$gguf"
  else
    "$cache/python/bin/python" "$here/convert.py" "$weights" "$scratch/gguf"
    mv "$scratch/gguf" "$gguf"
  fi
}

# Ollama gives an imported model no template that offers tools, and then refuses requests with tools.
serve_on_ollama() {
  start_ollama
  {
    printf 'FROM "%s"\nPARAMETER num_thread %d\nPARAMETER stop <|im_end|>\nTEMPLATE """' "$gguf" "$THREADS"
    cat "$here/$family.gotmpl"
    printf '"""\n'
  } >"$scratch/Modelfile"
  ollama create "$LOCAL" --file "$scratch/Modelfile"
  echo "== Serving: --model ollama/$LOCAL --base-url $OLLAMA_HOST"
}

serve_on_llama_server() {
  install_server llama.cpp 9222
  port=$(free_port)
  # The others' own templates, which their files hold, offer tools.
  [ "$family" != smollm2 ] || set -- --chat-template-file "$here/smollm2.jinja"
  start "http://127.0.0.1:$port/health" env OMP_NUM_THREADS="$THREADS" "$cache/llama.cpp/bin/llama-server" --model "$gguf" --host 127.0.0.1 --port "$port" \
    --threads "$THREADS" --ctx-size 4096 --parallel 1 --reasoning off --jinja "$@"
  export LLAMA_URL="http://127.0.0.1:$port"
  echo "== Serving: --model llamacpp/$LOCAL --base-url $LLAMA_URL/v1"
}

if [ ! -e "$gguf" ]; then
  download
  convert
fi
for server in $SERVERS; do
  case $server in
  ollama) serve_on_ollama ;;
  llama-server) serve_on_llama_server ;;
  *) fail "SERVERS holds $server; name ollama, llama-server or both" ;;
  esac
done
if [ $# -eq 0 ]; then
  wait
else
  "$@"
fi
