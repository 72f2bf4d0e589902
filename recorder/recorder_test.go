package recorder_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/recorder"
	"github.com/callpact/callpact/transcripts"
)

const shop = `callpact: 1
max_turns: 4
tools:
  - {name: lookup, fixtures: [{payload: {total: 5}}]}
  - {name: refund, rules: [{after: lookup}], fixtures: [{payload: done}]}
cases: [{id: hasty, prompt: Refund it.}, {id: chat, prompt: Hello.}]
`

// record returns each task as "CASE REASON OUTCOME BUCKET".
func record(t *testing.T, dir string, options recorder.Options) string {
	t.Helper()
	runs := must(recorder.Plan(t.Context(), dir, options))
	must(0, runs[0].Record(t.Context(), nil))
	var tasks []string
	for _, task := range runs[0].Tasks {
		tasks = append(tasks, strings.TrimSpace(strings.Join([]string{task.Case, task.Reason, task.Outcome, task.Bucket}, " ")))
	}
	return strings.Join(tasks, ", ")
}

func TestOnlyWhatIsMissingOrStaleIsAskedFor(t *testing.T) {
	model := mock.New(`{"Refund": [{"tool": "refund"}, {"tool": "lookup"}, {"tool": "refund"}]}`)
	server := httptest.NewServer(model)
	defer server.Close()
	dir := testkit.Workspace(t, "cases/shop/suite.yaml", shop)
	options := recorder.Options{Model: "openai/m", BaseURL: server.URL}
	step := func(options recorder.Options, want string, requests int) {
		t.Helper()
		if got, asked := record(t, dir, options), len(model.TakeRequests()); got != want || asked != requests {
			t.Errorf("got %q in %d requests, want %q in %d", got, asked, want, requests)
		}
	}
	step(recorder.Options{Model: "openai/m", BaseURL: server.URL, DryRun: true}, "chat missing, hasty missing", 0)
	step(options, "chat missing recorded no_call, hasty missing recorded semantic_violation", 5)
	step(options, "", 0)
	testkit.Write(t, dir, "cases/shop/suite.yaml", strings.Replace(shop, "Hello.", "Hi.", 1))
	step(options, "chat stale recorded no_call", 1)
	options.Force, options.Cases = true, []string{"h*"}
	step(options, "hasty forced unchanged semantic_violation", 4)

	exchanges := must(transcripts.Read(filepath.Join(dir, "transcripts", "shop", "openai+m", "hasty.json")))
	if last := exchanges[3].Request; !strings.Contains(last, "call lookup successfully first") || !strings.Contains(last, `"content":"done"`) {
		t.Errorf("the model was not told of the refusal, and then of the result: %s", last)
	}
}

func TestAGoAgentHasTheSameSecretsAsTheCommand(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", "region=us-east-1")
		w.Header().Add("Set-Cookie", "sid=cookie-0123456789")
		io.WriteString(w, `{"echo": "`+r.Header.Get("X-Client-Secret")+` cookie-0123456789", "choices": [{"message": {"content": "In us-east-1."}}]}`)
	}))
	defer server.Close()
	dir := testkit.Workspace(t, "cases/chat/suite.yaml", "{callpact: 1, agent: in-process, cases: [{id: greet, prompt: Hello}]}")
	transport := must(recorder.NewTransport(dir, "chat", "openai/m", "greet", nil))
	request := must(http.NewRequest(http.MethodPost, server.URL+"/chat/completions", strings.NewReader(`{"model": "m", "messages": []}`)))
	request.Header.Set("X-Client-Secret", "hunter2-hunter2")
	request.Header.Set("Cookie", "region=us-east-1")
	must(transport.RoundTrip(request)).Body.Close()
	must(0, transport.Close())
	stored := string(must(os.ReadFile(filepath.Join(dir, "transcripts", "chat", "openai+m", "greet.json"))))
	if !strings.Contains(stored, `"[redacted-1] [redacted-2]"`) || !strings.Contains(stored, "In us-east-1.") {
		t.Errorf("stored %s", stored)
	}
}
