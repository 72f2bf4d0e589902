#!/bin/sh
# Installs the wheel and the npm packages in dist/ into empty projects, and both again from a git URL of this checkout's
# last commit. Each must then run a whole gate and refuse a call, with no Go on the PATH.
set -eu
root=$(cd "$(dirname "$0")/../../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
shop=$root/integrations/testdata/shop
go build -C "$root" -trimpath -buildvcs=false -o "$scratch/serve" ./internal/dev/mock/serve
echo '{}' >answers.json
mkdir bare
ln -s "$(node -p process.execPath)" bare/node
python=$(python3 -c 'import sys; print(sys.executable)')

# in_project BIN COMMAND... runs a command with nothing but the project's own programs and Node.
in_project() {
  bin=$1
  shift
  env -i PATH="$PWD/$bin:$scratch/bare" "$scratch/serve" "$scratch/answers.json" "$@"
}

exits() {
  want=$1
  shift
  said=$("$@" 2>&1) && got=0 || got=$?
  [ "$got" = "$want" ] || { printf '%s\n' "$said" "$* gave $got, not $want" >&2; exit 1; }
}

gate() {
  exits 0 in_project "$1" callpact init
  exits 0 in_project "$1" callpact record --model openai/mock
  exits 1 in_project "$1" callpact replay
  exits 0 in_project "$1" callpact accept
  exits 0 in_project "$1" callpact replay
  exits 2 in_project "$1" callpact replay --no-such-flag
  sed -i 's/prompt: /&Please. /' cases/*/suite.yaml
  exits 3 in_project "$1" callpact replay
}

with_tests() (
  bin=$PWD/$2
  mkdir tests && cd tests
  sh "$root/internal/dev/release/test-suite.sh" "$1" env -i PATH="$bin:$scratch/bare" "$scratch/serve" "$root/integrations/testdata/answers.json"
)

bad_call='[{"type": "function_call", "call_id": "c", "name": "refund", "arguments": {"order_id": "A-100"}}]'

with_pip() (
  mkdir "pip-$1" && cd "pip-$1"
  "$python" -m venv --without-pip venv
  "$root/.cache/dist/bin/pip" --python venv/bin/python --disable-pip-version-check install --quiet "$2"
  gate venv/bin
  in_project venv/bin python -c "from callpact import Guard
print(Guard('$shop').check($bad_call)[0].refusal)" | grep -q looked-up
  echo "ok: installed with pip from $1"
)

with_npm() (
  from=$1
  shift
  mkdir "npm-$from" && cd "npm-$from"
  echo '{"private": true, "type": "module"}' >package.json
  npm install --no-audit --no-fund --loglevel=error "$@" >/dev/null
  gate node_modules/.bin
  in_project node_modules/.bin node --input-type=module -e "import { Guard } from 'callpact';
import 'callpact/ai';
console.log((await new Guard('$shop').check($bad_call))[0].refusal)" | grep -q looked-up
  echo "ok: installed with npm from $from"
)

with_pip wheel "$(echo "$root"/dist/callpact-*manylinux*"$(uname -m)".whl)"
with_npm tarballs --offline "$root"/dist/callpact-[0-9]*.tgz "$root/dist/callpact-$(node -p 'process.platform + "-" + process.arch')"-*.tgz
(
  cd pip-wheel
  "$root/.cache/dist/bin/pip" --python venv/bin/python --disable-pip-version-check install --quiet pytest==9.2.0 pytest-xdist==3.9.0
  with_tests pytest venv/bin
  cd ../npm-tarballs
  npm install --no-audit --no-fund --loglevel=error vitest@4.1.12 >/dev/null
  with_tests vitest node_modules/.bin
)
revision=$(git -C "$root" rev-parse HEAD)
with_pip git "git+file://$root@$revision#subdirectory=integrations/python"
with_npm git "git+file://$root#$revision::path:integrations/node"
