package guard

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
)

func serve(t *testing.T, in io.Reader) (replies []string) {
	server, err := New(Options{Load: func() (*suite.Suite, error) {
		return suite.Load(filepath.Join(testkit.Root(), "integrations", "testdata", "shop"), "shop")
	}})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := server.Serve(in, &out); err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(out.String()), "\n")[1:]
}

func TestALineOverTheLimitCostsOnlyItsOwnReply(t *testing.T) {
	replies := serve(t, strings.NewReader(strings.Repeat(" ", limits.LineBytes)+"{}\n{}\n"))
	if len(replies) != 2 || !strings.Contains(replies[0], "more than 64 MiB") || replies[1] != `{"open":0}` {
		t.Errorf("the replies are %q", replies)
	}
}

func TestTheLastCallIsFoundInEveryForm(t *testing.T) {
	const arguments = `{"order_id": "B-999"}`
	for form, message := range map[string]string{
		"Chat":        `{"role": "assistant", "tool_calls": [{"function": {"name": "get_order", "arguments": ` + arguments + `}}]}`,
		"Responses":   `{"type": "reasoning"}, {"type": "function_call", "name": "get_order", "arguments": ` + arguments + `}, {"type": "message", "role": "assistant", "content": "Wait."}`,
		"Anthropic":   `{"role": "assistant", "type": "message", "content": [{"type": "tool_use", "name": "get_order", "input": ` + arguments + `}]}`,
		"Gemini":      `{"role": "model", "parts": [{"function_call": {"name": "get_order", "args": ` + arguments + `}}]}`,
		"Bedrock":     `{"role": "assistant", "content": [{"toolUse": {"name": "get_order", "input": ` + arguments + `}}]}`,
		"LangChain":   `{"type": "ai", "content": "", "tool_calls": [{"name": "get_order", "args": ` + arguments + `}]}`,
		"Vercel":      `{"role": "assistant", "parts": [{"type": "tool-get_order", "state": "input-available", "input": ` + arguments + `}]}`,
		"pydantic-ai": `{"kind": "response", "parts": [{"part_kind": "tool-call", "tool_name": "get_order", "args": ` + arguments + `}]}`,
	} {
		reply := serve(t, strings.NewReader(`{"conversation": 1, "open": {"once": true}, "messages": ["Hello", `+message+"]}\n"))[0]
		if strings.Count(reply, `"bucket"`) != 1 || !strings.Contains(reply, `"clause":"known-order"`) {
			t.Errorf("%s: %s", form, reply)
		}
	}
}
