package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/suite"
)

func TestALineOfMessagesIsOneConversation(t *testing.T) {
	const messages = `"messages": [{"role": "user", "content": "Go"},
		{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "find", "arguments": "{}"}}, {"id": "2", "function": {"name": "pay", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "1", "content": "found"},
		{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "pay", "arguments": "{\"n\": \"x\"}"}}]}]`
	for _, row := range []struct{ suite, tools, want string }{
		{"", "", "valid? valid? valid?"},
		{"", `{"function": {"name": "pay", "parameters": {"required": ["n"]}}}`, "unknown_tool schema_violation valid"},
		{"{name: find}, {name: pay, rules: [{after: find}]}", "", "valid? semantic_violation? valid?"},
		{"{name: pay, parameters: {properties: {n: {type: integer}}}}", "", "unknown_tool valid schema_violation"},
	} {
		var checker Checker
		if row.suite != "" {
			checker.Suite, _ = suite.Parse(&source.File{Text: "callpact: 1\ntools: [" + row.suite + "]"}, "")
		}
		verdicts, err := checker.Check(Item{Text: fmt.Sprintf(`{"id": "one", "tools": [%s], %s}`, row.tools, messages)})
		if err != nil || len(verdicts) != 1 || verdicts[0].Name() != "one" {
			t.Fatalf("got %v, %v", verdicts, err)
		}
		var buckets []string
		for _, call := range verdicts[0].Calls {
			buckets = append(buckets, call.Bucket+map[bool]string{true: "?"}[call.Undescribed])
		}
		if got := strings.Join(buckets, " "); got != row.want {
			t.Errorf("with the suite's %q and the line's %q: got %s, want %s", row.suite, row.tools, got, row.want)
		}
	}
}
