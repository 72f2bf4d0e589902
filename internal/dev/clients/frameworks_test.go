//go:build clients

package clients

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/callpact/callpact/internal/dev/mock"
)

var (
	frameworksPython = flag.String("frameworks-python", "", "the absolute `path` of the Python that has the frameworks")
	replays          = flag.Int("replays", 20, "how often to replay each framework's unchanged agent")
)

// edit is a change to an agent's code, with the exit code that it must get and a part of the report.
type edit struct {
	old, new string
	exit     int
	report   string
}

var frameworks = []struct {
	file, prompt, keys string
	// pinned is a part of the golden, and recorded one of the transcript.
	pinned, recorded string
	edits            []edit
}{
	{"openai_agents.py", "Hand me on.", "volatile: [ticket_id]", "valid close_ticket", "Closed T-", []edit{
		{`model="large"`, `model="larger"`, 3, `model "openai-responses/large" → "openai-responses/larger"`},
		{`tickets.add(ticket)`, `pass`, 3, "There is no such ticket."},
		{`print(run.final_output)`, `print()`, 1, `- "Done."`},
	}},
	{"lang_graph.py", "Can I return it?", "", "valid search_policies", `"tool": "search_policies"`, []edit{
		{`embed_query(query)`, `embed_query(query.upper())`, 3, "the request POST /v1/embeddings to openai, made by the tool search_policies, differs"},
		{`embeddings.embed_query(query)`, `embeddings.embed(query)`, 3, "is no longer made"},
		{`model_name="claude"`, `model_name="haiku"`, 3, `model "anthropic/claude" → "anthropic/haiku"`},
	}},
	{"pydantic_agent.py", "Refund B-200 & Refund A-100", "services: {shop: SHOP_URL}",
		`valid refund {"cents":900,"order":"A-100"} result accept valid refund {"cents":500,"order":"B-200"}`, `"path": "/refunds"`, []edit{
			{`"cents": cents}`, `"cents": cents * 100}`, 3, "body.cents 900 → 90000"},
			{`shop.post(`, `for _ in "12": shop.post(`, 3, "the request POST /refunds to shop, made by the tool refund, is made more often"},
			{`shop.post(`, `shop and dict(url=`, 3, "made by the tool refund, was recorded, and is no longer made"},
		}},
	{"vercel_ai.ts", "Open and close.", "services: {shop: SHOP_URL}\nvolatile: [ticket_id]", "valid close_ticket", `"path": "/tickets/T-`, []edit{
		{`notify=yes`, `notify=no`, 3, `query.notify "yes" → "no"`},
		{`console.log(await result.text)`, `await result.text; console.log(system)`, 1, `+ "Close what you open."`},
		{`Close what you open.`, `Close nothing.`, 3, "Close nothing."},
	}},
}

const frameworkAnswers = `{
	"Hand me on": [{"tool": "transfer_to_desk", "arguments": {}},
		{"tool": "open_ticket", "arguments": {"subject": "Late"}}, {"tool": "close_ticket", "arguments": {"ticket": "TICKET"}}],
	"Open and close": [{"tool": "open_ticket", "arguments": {"subject": "Late"}}, {"tool": "close_ticket", "arguments": {"ticket": "TICKET"}}],
	"Look it up": [{"tool": "get_order", "arguments": {"order": "A-100"}}],
	"Refund anyway": [{"tool": "get_order", "arguments": {"order": "A-100"}}, {"tool": "refund", "arguments": {"order": "A-100"}}],
	"Can I return": [{"tool": "search_policies", "arguments": {"query": "returns"}}, {"text": "Yes, for 30 days."}],
	"A-100": [{"tool": "refund", "arguments": {"order": "A-100", "cents": 900}}],
	"B-200": [{"tool": "refund", "arguments": {"order": "B-200", "cents": 500}}]}`

var ticket = regexp.MustCompile(`T-[0-9a-f]{8}`)

// startWorld returns a server that is every provider and the shop, and counts its requests. Its model passes a ticket's id on.
func startWorld(t *testing.T, requests *atomic.Int32) string {
	var mutex sync.Mutex
	model := &mock.Model{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		switch w.Header().Set("Content-Type", "application/json"); {
		case r.URL.Path == "/v1/embeddings":
			io.WriteString(w, `{"object":"list","model":"embedder","data":[{"object":"embedding","index":0,"embedding":[0.9,0.1]}],"usage":{"prompt_tokens":1,"total_tokens":1}}`)
		case strings.HasPrefix(r.URL.Path, "/v1/"):
			model.Answers = mock.New(strings.ReplaceAll(frameworkAnswers, "TICKET", string(ticket.Find(body)))).Answers
			model.ServeHTTP(w, r)
		default:
			io.WriteString(w, `{"ok":true}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func worldEnvironment(w workspace, url string) []string {
	return []string{
		"OPENAI_BASE_URL=" + url + "/v1", "ANTHROPIC_BASE_URL=" + url, "SHOP_URL=" + url,
		"PYTHONPATH=" + w.root, "LANGSMITH_TRACING=false", "OTEL_SDK_DISABLED=true",
	}
}

func TestFrameworks(t *testing.T) {
	for _, f := range frameworks {
		t.Run(f.file, func(t *testing.T) {
			t.Parallel()
			w, code := frameworkWorkspace(t, f.file, f.prompt, f.keys)
			var requests atomic.Int32
			url, key := startWorld(t, &requests), "the-shops-own-key-77d1"
			env := append(worldEnvironment(w, url), "SHOP_KEY="+key)
			w.callpact(0, env, "record")
			w.wantContains("the transcript", w.read("transcripts/desk/agent/one.json"), f.recorded)
			w.wantInNoFile(key)
			requests.Store(0)
			w.callpact(0, env, "accept")
			w.wantContains("the golden", strings.Join(strings.Fields(w.read("golden/desk/agent.golden")), " "), f.pinned, "stdout Done.")
			for range *replays {
				w.callpact(0, env, "replay")
			}
			for _, e := range f.edits {
				w.wantContains("the agent", code, e.old)
				w.write(f.file, strings.Replace(code, e.old, e.new, 1))
				w.wantContains("the report on "+e.new, w.callpact(e.exit, env, "replay"), e.report)
			}
			if requests.Load() != 0 {
				t.Errorf("replays made %d requests", requests.Load())
			}
		})
	}
}

// frameworkWorkspace returns a workspace with a copy of an agent, and its code.
func frameworkWorkspace(t *testing.T, file, prompt, keys string) (workspace, string) {
	w, runner := workspace{t, t.TempDir()}, *frameworksPython
	for _, name := range []string{file, "shop.py", "sitecustomize.py", "package.json"} {
		text, err := os.ReadFile(filepath.Join("frameworks", name))
		w.must(err)
		w.write(name, string(text))
	}
	if filepath.Ext(file) == ".ts" {
		runner = "tsx"
		modules, err := filepath.Abs("frameworks/node_modules")
		w.must(err)
		w.must(os.Symlink(modules, filepath.Join(w.root, "node_modules")))
	}
	w.write("cases/desk/suite.yaml", fmt.Sprintf("callpact: 1\nagent: [%q, %s]\nstdout: pinned\ntimeouts: {agent: 5m}\n%s\ncases: [{id: one, prompt: %q}]\n", runner, file, keys, prompt))
	return w, w.read(file)
}
