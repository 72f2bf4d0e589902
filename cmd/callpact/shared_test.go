package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// callpact runs a verb in this process.
func callpact(t *testing.T, args ...string) (outcome.Status, string) {
	t.Helper()
	var out bytes.Buffer
	status := run(t.Context(), args, strings.NewReader(""), &out, &out)
	return status, out.String()
}

func mustExit(t *testing.T, want outcome.Status, args ...string) string {
	t.Helper()
	status, out := callpact(t, args...)
	if status != want {
		t.Fatalf("%q: exit %d, want %d\n%.3000s", args, status, want, out)
	}
	return out
}

func parseLines(t *testing.T, text string) (lines []*value.Value) {
	t.Helper()
	for line := range strings.Lines(text) {
		v, err := value.ParseLenient(line)
		if err != nil {
			t.Fatalf("%v in %.200s", err, line)
		}
		lines = append(lines, v)
	}
	return lines
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// agrees reports whether a verdict has what a label names.
func agrees(want, got *value.Value) bool {
	return !slices.ContainsFunc(want.Members(), func(label value.Value) bool {
		switch {
		case label.Key == "calls":
			return !slices.EqualFunc(label.Kids, got.Get("calls").Items(), func(w, g value.Value) bool { return agrees(&w, &g) })
		case label.Key == "clauses":
			var wanted, found []string
			for _, clause := range label.Kids {
				wanted = append(wanted, clause.Text)
			}
			for _, finding := range got.Get("findings").Items() {
				found = append(found, finding.Get("clause").Text)
			}
			return !slices.Equal(slices.Sorted(slices.Values(wanted)), slices.Compact(slices.Sorted(slices.Values(found))))
		case label.Key == "bucket" && label.Kind == value.Object:
			return !slices.ContainsFunc(label.Get("any").Kids, func(allowed value.Value) bool { return allowed.Text == got.Get("bucket").Str() })
		}
		return !value.Equal(&label, got.Get(label.Key))
	})
}

// overruled holds the right verdict for each line whose label is wrong.
var overruled = map[string]string{
	// Its whole text is [{"name": "square_root", "parameters": {}}], for an offered tool, under
	// tool_choice "required". That is a call left in the text, and not an answer in prose.
	"2ec914a6c60d": `{"bucket": "parse_failure", "calls": [{"tool": "square_root"}]}`,
}

func TestCheckAgreesWithTheLabelledSets(t *testing.T) {
	for name, count := range map[string]int{
		"published/answers.jsonl": 80, "published/constructed.jsonl": 262, "traffic/exchanges.jsonl": 600,
		"reports/exchanges.jsonl": 40, "contracts/calls.jsonl": 34, "endings/exchanges.jsonl": 15,
	} {
		t.Run(name, func(t *testing.T) {
			path := testkit.SharedData(t, name)
			args := []string{"check", "--format", "json", path}
			if _, err := os.Stat(filepath.Join(path, "..", "suite.yaml")); err == nil {
				args = append(args, "--suite", filepath.Dir(path))
			}
			labelled := parseLines(t, readFile(t, path))
			verdicts := parseLines(t, mustExit(t, outcome.Differs, args...))
			if len(labelled) < count || len(verdicts) != len(labelled) {
				t.Fatalf("%d verdicts for %d lines, want %d", len(verdicts), len(labelled), count)
			}
			for i, line := range labelled {
				want := line.Get("want")
				if corrected, ok := overruled[line.Get("id").Str()]; ok {
					want = value.MustParse(corrected)
				}
				if !agrees(want, verdicts[i]) {
					t.Errorf("want %.300s\n got %.300s", want.JSON(), verdicts[i].JSON())
				}
			}
		})
	}
}

func TestPublishedAnswersGiveThePublishedTallies(t *testing.T) {
	published, dir := testkit.SharedData(t, "published"), t.TempDir()
	writeFile(t, filepath.Join(dir, "cases", "robot", "suite.yaml"), readFile(t, filepath.Join(published, "suite.yaml")))
	var lines strings.Builder
	for _, line := range parseLines(t, readFile(t, filepath.Join(published, "answers.jsonl"))) {
		id := line.Get("id").Str()
		cut := strings.LastIndex(id, "/")
		lines.WriteString(value.NewObject("model", id[:cut], "id", id[cut+1:], "text", line.Get("text")).JSON() + "\n")
	}
	writeFile(t, filepath.Join(dir, "answers.jsonl"), lines.String())
	mustExit(t, outcome.Clean, "import", "--dir", dir, "--suite", "robot", filepath.Join(dir, "answers.jsonl"))
	mustExit(t, outcome.Clean, "accept", "--dir", dir)
	for model, tally := range map[string]string{"*qwen*": "valid 32  semantic_violation 7  parse_failure 1", "*llama-3*": "valid 34  semantic_violation 5  parse_failure 1"} {
		if out := mustExit(t, outcome.Clean, "replay", "--dir", dir, "--model", model); !strings.Contains(out, tally) || !strings.Contains(out, "40 cases") {
			t.Errorf("want %s of 40 cases, got\n%s", tally, out)
		}
	}
}

func TestCassettesAreCheckedImportedAndReplayed(t *testing.T) {
	folder := testkit.SharedData(t, "cassettes")
	expected := value.MustParse(readFile(t, filepath.Join(folder, "expected.json")))
	exchanges := 0
	for _, file := range expected.Kids {
		path, dir := filepath.Join(folder, file.Key), t.TempDir()
		_, out := callpact(t, "check", "--format", "json", path)
		verdicts, wanted := parseLines(t, out), file.Get("exchanges").Items()
		exchanges += len(wanted)
		if len(verdicts) != len(wanted) {
			t.Fatalf("%s: %d exchanges, want %d", file.Key, len(verdicts), len(wanted))
		}
		calls := 0
		for i, exchange := range wanted {
			want := value.Map(exchange.Get("calls").Items(), func(call value.Value) *value.Value {
				return value.NewObject("tool", call.Get("name"), "arguments", call.Get("arguments"))
			})
			calls += len(want.Kids)
			if !agrees(value.NewObject("calls", want), verdicts[i]) {
				t.Errorf("%s: want %s, got %s", file.Key, want.JSON(), verdicts[i].JSON())
			}
		}
		mustExit(t, outcome.Clean, "import", "--dir", dir, path)
		mustExit(t, outcome.Clean, "accept", "--dir", dir)
		run := value.MustParse(mustExit(t, outcome.Clean, "replay", "--dir", dir, "--format", "json")).Get("runs").At(0)
		if !run.Get("imported").True() || run.Get("calls").IntOr(-1) != calls {
			t.Errorf("%s: want %d imported calls, got %s", file.Key, calls, run.JSON())
		}
	}
	if _, out := callpact(t, "check", "--format", "json", folder); len(expected.Kids) < 12 || len(parseLines(t, out)) != exchanges {
		t.Errorf("the folder of %d files does not give its %d exchanges", len(expected.Kids), exchanges)
	}
}

func TestAllTrafficImportsAndReplays(t *testing.T) {
	dir := t.TempDir()
	mustExit(t, outcome.Clean, "import", "--dir", dir, "--model", "mixed", testkit.SharedData(t, "traffic", "exchanges.jsonl"))
	mustExit(t, outcome.Clean, "accept", "--dir", dir)
	if out := mustExit(t, outcome.Clean, "replay", "--dir", dir); !strings.Contains(out, "600 cases") {
		t.Error(out)
	}
}
