//go:build clients

// Package traces reads what real instrumentations write. run.sh installs them and runs it.
package traces

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/dev/mock"
)

// The model repeats a call, so that counting by content would lose one.
const answers = `{"Weather": [
	[{"text": "Let me look."}, {"tool": "get_weather", "arguments": {"city": "Tromsø"}}, {"tool": "get_weather", "arguments": {"city": "Bodø"}}],
	{"tool": "get_weather", "arguments": {"city": "Tromsø"}},
	{"tool": "get_weather", "arguments": {"city": 7}},
	{"text": "It is cold."}]}`

var want = []string{`{"city":"Tromsø"} {"celsius":1}`, `{"city":"Bodø"} {"celsius":2}`, `{"city":"Tromsø"} {"celsius":3}`, `{"city":7} {"celsius":4}`}

func TestTraces(t *testing.T) {
	for _, instrumentation := range []string{"openinference", "genai", "genai-events"} {
		for _, delivery := range []string{"plain", "streamed"} {
			t.Run(instrumentation+"/"+delivery, func(t *testing.T) {
				t.Parallel()
				model := httptest.NewServer(mock.New(answers))
				folder := t.TempDir()
				defer model.Close()
				loop := exec.CommandContext(t.Context(), "python3", "tool_loop.py", instrumentation, delivery, model.URL+"/v1", folder)
				loop.Env = []string{"PATH=" + os.Getenv("PATH"), "PYTHONUTF8=1"}
				if output, err := loop.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				for _, name := range []string{"otlp.jsonl", "console.json"} {
					wantTheLoop(t, filepath.Join(folder, name))
				}
			})
		}
	}
}

func wantTheLoop(t *testing.T, path string) {
	var verdicts []check.Verdict
	reader := check.Reader{Batch: func(items []check.Item) error {
		for _, item := range items {
			found, err := check.Checker{}.Check(item)
			verdicts = append(verdicts, found...)
			if err != nil {
				return err
			}
		}
		return nil
	}}
	text, _ := os.ReadFile(path)
	if err := reader.Read([]string{path}); err != nil || len(verdicts) != 1 {
		t.Fatalf("%d conversations, %v, in:\n%s", len(verdicts), err, text)
	}
	var got []string
	for _, call := range verdicts[0].Calls {
		got = append(got, call.Arguments.JSON()+" "+call.Result.Data().JSON())
	}
	if !slices.Equal(got, want) || verdicts[0].Model == "" {
		t.Fatalf("got %q of the model %q, in:\n%s", got, verdicts[0].Model, text)
	}
	// Only some instrumentations record the tools.
	if last := verdicts[0].Calls[len(want)-1]; last.Undescribed == (last.Bucket == "schema_violation") || last.Undescribed && strings.Contains(string(text), "required") {
		t.Errorf("the call with a number for its city is %s, in:\n%s", last.Bucket, text)
	}
}
