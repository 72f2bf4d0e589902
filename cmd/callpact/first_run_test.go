package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var refuseChat = status(400, "application/json", `{"error": {"type": "invalid_request_error", "param": "reasoning_effort", "message":
	"Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'."}}`)

// serveReasoningModel refuses temperature, refuses tools on Chat Completions, and reasons for 1,500 tokens before it calls.
func serveReasoningModel(t *testing.T) (url string, chats *atomic.Int32) {
	chats = new(atomic.Int32)
	model := mock.New(`{"": [{"tool": "book_hotel", "arguments": {"city": "Oslo", "check_in": "2027-03-05", "check_out": "2027-03-07"}}]}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := value.MustParse(string(body))
		switch {
		case request.Get("temperature") != nil:
			status(400, "application/json", `{"error": {"param": "temperature", "message": "Unsupported parameter: 'temperature'."}}`)(w, r)
		case strings.HasSuffix(r.URL.Path, "/chat/completions"):
			chats.Add(1)
			refuseChat(w, r)
		case cmp.Or(request.Get("max_output_tokens"), value.NewInt(1<<20)).IntOr(0) <= 1500:
			status(200, "application/json", `{"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}, "output": []}`)(w, r)
		default:
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			model.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, chats
}

func TestTheFirstRecordWorksOnAReasoningModel(t *testing.T) {
	tools := filepath.Join(t.TempDir(), "tools.json")
	writeFile(t, tools, `[{"name": "book_hotel", "parameters": {"type": "object"}}]`)
	for cases, flags := range map[int][]string{5: nil, 1: {"--tools", tools}} {
		dir := t.TempDir()
		url, chats := serveReasoningModel(t)
		mustExit(t, outcome.Clean, append([]string{"init", "--dir", dir}, flags...)...)
		record := []string{"record", "--dir", dir, "--model", "openai/gpt-5.6", "--base-url", url}
		if out := mustExit(t, outcome.Clean, record...); strings.Count(out, "Responses API") != 1 || strings.Count(out, "  valid\n") != cases {
			t.Error(out)
		}
		mustExit(t, outcome.Clean, "accept", "--dir", dir)
		if out := mustExit(t, outcome.Clean, "replay", "--dir", dir, "--model", "openai/gpt-5.6"); !strings.Contains(out, fmt.Sprint("valid ", cases)) {
			t.Error(out)
		}
		chats.Store(0)
		if out := mustExit(t, outcome.Clean, append(record, "--samples", "2")...); chats.Load() > 0 || !strings.Contains(out, fmt.Sprintf("%d recorded, %[1]d current", cases)) {
			t.Errorf("a later run asked Chat Completions %d times:\n%s", chats.Load(), out)
		}
	}
}

func TestRecordingsOnChatStayCurrentBesideThoseOnResponses(t *testing.T) {
	s := newSite(t)
	s.expect(s.recorder("--case", "c00"), 0, "1 recorded")
	s.setFault(func(_ int, w http.ResponseWriter, r *http.Request) bool {
		isChat := strings.HasSuffix(r.URL.Path, "/chat/completions")
		if isChat {
			refuseChat(w, r)
		}
		return isChat
	})
	s.expect(s.recorder(), 0, fmt.Sprintf("%d recorded, 1 current", faultCases-1))

	path := filepath.Join(s.dir, "cases", "s", "suite.yaml")
	writeFile(t, path, strings.Replace(readFile(t, path), "Task 1.", "Task one.", 1))
	s.requests.Store(0)
	if s.expect(s.recorder(), 0, "1 recorded"); s.requests.Load() != 1 {
		t.Errorf("%d requests for one stale case", s.requests.Load())
	}
	s.finishes()
}

func TestARunStopsWhenItsFirstCasesFailAlike(t *testing.T) {
	s := newSite(t)
	s.setFault(func(n int, w http.ResponseWriter, r *http.Request) bool {
		status(500, "application/json", fmt.Sprintf(`{"error": {"message": "The runner has stopped (request req_%06d)."}}`, n))(w, r)
		return true
	})
	if s.expect(s.recorder("--jobs", "1", "--retries", "1"), 2, "the first 3 cases all failed alike"); s.requests.Load() != 6 {
		t.Errorf("%d requests were made", s.requests.Load())
	}
	// One answer shows that the fault is not every case's.
	s.requests.Store(0)
	s.setFault(func(n int, w http.ResponseWriter, r *http.Request) bool {
		if n != 2 {
			status(500, "application/json", `{"error": {"message": "No."}}`)(w, r)
		}
		return n != 2
	})
	s.expect(s.recorder("--jobs", "1", "--retries", "0"), 2, fmt.Sprintf("1 recorded, %d failed", faultCases-1))
	s.finishes()
}
