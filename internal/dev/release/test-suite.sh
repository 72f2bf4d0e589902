#!/bin/sh
# Gates a test suite in the current folder: test-suite.sh pytest|vitest COMMAND... The command starts a program beside the mock model.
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

gives 0 'callpact record tests' "$@" callpact init --tests "$command"
cp $suite suite.first
gives 3 'callpact record' "$@" callpact replay tests
gives 0 recorded "$@" callpact record tests
gives 0 '' "$@" callpact accept tests
gives 0 '' "$@" callpact replay tests
gives 0 'not checked' "$@" callpact replay tests --no-exec
gives 0 'Anyone there' "$@" callpact show tests "$(grep -rhoE "$tests(::test_| > )async" golden/tests | head -n 1)"

# The runner by itself: alone MODE COMMAND... gives it no server to replay against.
alone() {
  mode=$1
  shift
  [ "$mode" = record ] || set -- "$@" "$(command -v env)" -u OPENAI_BASE_URL -u OPENAI_API_KEY
  # shellcheck disable=SC2086 # flags is a list of words
  case $runner/$mode in
    pytest/replay) "$@" pytest -q --callpact $flags ;;
    pytest/record) "$@" pytest -q --callpact --callpact-record $flags ;;
    *) "$@" "$(command -v env)" CALLPACT="$mode" NO_COLOR=1 vitest run $flags ;;
  esac
}
flags=$(echo "$only" | tr -d '",')
gives 0 '1 passed' alone replay "$@"
sed -i 's/Anyone there/Anybody there/' "$tests"
gives 1 'Anyone there.*Anybody there' alone replay "$@"
flags=$(echo "$parallel" | tr -d '",')
cp -R transcripts transcripts.first
gives 0 passed alone record "$@"
[ "$(diff -rq transcripts.first transcripts | wc -l)" = 1 ]
gives 0 passed alone replay "$@"
sed -i 's/Anybody there/Anyone there/' "$tests"
gives 0 passed alone record "$@"
cp "$tests" tests.first
sed -i 's/\["refund"\]/[]/' "$tests"
gives 1 'wanted no call, got refund' alone replay "$@"
mv tests.first "$tests"
cp added.txt "$added"
gives 1 'has no recording' alone replay "$@"

gives 3 added "$@" callpact replay tests
gives 0 '1 recorded' "$@" callpact record tests
gives 0 '' "$@" callpact accept tests

cp -R golden golden.first
rm -r transcripts/tests
with_flags "$parallel"
gives 0 recorded "$@" callpact record tests
gives 0 '' "$@" callpact accept tests
diff -r -x "*.basis" golden.first golden

with_flags "$only"
gives 0 'left out' "$@" callpact replay tests
gives 0 'no orphans' "$@" callpact prune tests
cp suite.first $suite

sed -i 's/Anyone there/Anybody there/' "$tests"
gives 3 Anybody "$@" callpact replay tests
sed -i 's/Anybody there/Anyone there/; s/"SOUND"/"BROKEN"/' "$tests"
gives 2 BROKEN "$@" callpact replay tests
sed -i 's/BROKEN/SOUND/' "$tests"

rm "$added"
gives 1 removed "$@" callpact replay tests
gives 0 added "$@" callpact prune tests
echo "ok: gated a $runner suite"
