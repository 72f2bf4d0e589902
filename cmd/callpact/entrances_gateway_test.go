package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gateway"
)

// gatewayOf returns a function that posts to a gateway, whose provider is the handler.
func gatewayOf(t *testing.T, dir string, provider http.HandlerFunc) (post func(path string, body *value.Value) *value.Value, stop func()) {
	server := httptest.NewServer(provider)
	g, err := gateway.New(gateway.Options{
		Load:    func() (*suite.Suite, error) { return suite.Load(filepath.Join(dir, "cases", "shop"), "shop") },
		Timeout: time.Minute,
		Getenv:  func(string) string { return server.URL },
	})
	if err != nil {
		t.Fatal(err)
	}
	return func(path string, body *value.Value) *value.Value {
		response := httptest.NewRecorder()
		g.ServeHTTP(response, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body.JSON())))
		if response.Code != http.StatusOK {
			t.Fatalf("the gateway gave %d: %s", response.Code, response.Body)
		}
		return value.MustParse(response.Body.String())
	}, server.Close
}

func throughGatewayCheck(t *testing.T, s scene) (verdicts []string) {
	post, stop := gatewayOf(t, s.dir, nil)
	defer stop()
	messages := s.messages()
	for i, message := range messages {
		if message.Get("tool_calls") != nil {
			reply := post("/check", value.NewObject("messages", messages[:i+1]))
			verdicts = append(verdicts, briefs(reply.Get("verdicts").Items())...)
		}
	}
	return verdicts
}

var refusedClause = regexp.MustCompile(`(?m)^- (\S+): `)

var bucketOfRefusal = map[string]string{
	"one JSON object":       "parse_failure",
	"Call one of the tools": "unknown_tool",
	"Correct the arguments": "schema_violation",
	"Put that right":        "semantic_violation",
}

// throughGateway takes a verdict from what the model is told, which is nothing for a valid call.
func throughGateway(t *testing.T, s scene) (verdicts []string) {
	replies, told := make(chan *value.Value, 2), make(chan string, 2)
	post, stop := gatewayOf(t, s.dir, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent := value.MustParse(string(body)).Get("messages").Items()
		reply := value.NewObject("role", "assistant", "content", "Sorry.")
		if len(replies) > 0 {
			reply = <-replies
		} else {
			told <- sent[len(sent)-1].Get("content").Str()
		}
		io.WriteString(w, value.NewObject("choices", value.NewArray(value.NewObject("message", reply))).JSON())
	})
	defer stop()
	messages := s.messages()
	for i, message := range messages {
		if message.Get("tool_calls") == nil {
			continue
		}
		replies <- message
		post("/openai/v1/chat/completions", value.NewObject("messages", messages[:i]))
		bucket, clauses := "valid", []string(nil)
		if len(told) > 0 {
			refusal := <-told
			for words, named := range bucketOfRefusal {
				if strings.Contains(refusal, words) {
					bucket = named
				}
			}
			for _, match := range refusedClause.FindAllStringSubmatch(refusal, -1) {
				clauses = append(clauses, match[1])
			}
		}
		verdicts = append(verdicts, brief(bucket, clauses))
	}
	return verdicts
}

// throughHook is an adapter, which sends only what is new.
func throughHook(t *testing.T, s scene) []string {
	var lines []*value.Value
	messages, sent := s.messages(), 0
	for i, message := range messages {
		if message.Get("tool_calls") != nil {
			opening := value.NewObject("once", true, "id", "talk", "goes_on", sent > 0)
			lines = append(lines, value.NewObject("open", opening, "messages", messages[sent:i+1]))
			sent = i + 1
		}
	}
	return guardVerdicts(t, s, lines)
}
