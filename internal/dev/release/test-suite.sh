#!/bin/sh
# Gates a test suite in the current folder: test-suite.sh pytest|vitest COMMAND... The command starts callpact beside the mock model.
set -eu
runner=$1
shift
cp "$(dirname "$0")/../../../integrations/testdata/$runner/"* .
case $runner in
  pytest) command='pytest -q' tests=test_shop.py added=test_added.py only='"-k", "async"' parallel='"-n", "2"' ;;
  vitest) command='vitest run' tests=shop.test.js added=added.test.js only='"-t", "async"' parallel='"--pool=threads", "--maxWorkers=2", "--sequence.shuffle"' ;;
esac

# gives CODE PATTERN COMMAND...
gives() {
  want=$1 pattern=$2
  shift 2
  said=$("$@" 2>&1) && got=0 || got=$?
  if [ "$got" != "$want" ] || ! printf '%s\n' "$said" | grep -q -- "$pattern"; then
    printf '%s\n' "$said" "$* gave $got; wanted $want and: $pattern" >&2
    exit 1
  fi
}
suite=cases/tests/suite.yaml
with_flags() { sed "/^tests:/s/]\$/, $1]/" suite.first >$suite; }

gives 0 'callpact record tests' "$@" init --tests "$command"
cp $suite suite.first
gives 3 'callpact record' "$@" replay tests
gives 0 recorded "$@" record tests
gives 0 '' "$@" accept tests
gives 0 '' "$@" replay tests
gives 0 'not checked' "$@" replay tests --no-exec
gives 0 'Anyone there' "$@" show tests "$(grep -rhoE "$tests(::test_| > )async" golden/tests | head -n 1)"

cp added.txt "$added"
gives 3 added "$@" replay tests
gives 0 '1 recorded' "$@" record tests
gives 0 '' "$@" accept tests

cp -R golden golden.first
rm -r transcripts/tests
with_flags "$parallel"
gives 0 recorded "$@" record tests
gives 0 '' "$@" accept tests
diff -r -x "*.basis" golden.first golden

with_flags "$only"
gives 0 'left out' "$@" replay tests
gives 0 'no orphans' "$@" prune tests
cp suite.first $suite

sed -i 's/Anyone there/Anybody there/' "$tests"
gives 3 Anybody "$@" replay tests
sed -i 's/Anybody there/Anyone there/; s/"SOUND"/"BROKEN"/' "$tests"
gives 2 BROKEN "$@" replay tests
sed -i 's/BROKEN/SOUND/' "$tests"

rm "$added"
gives 1 removed "$@" replay tests
gives 0 added "$@" prune tests
echo "ok: gated a $runner suite"
