package protocol

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func sharedLines(t testing.TB, file string) (lines []*value.Value) {
	text, err := os.ReadFile(testkit.SharedData(t, file))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		lines = append(lines, value.MustParse(line))
	}
	return lines
}

// wireBucket maps the buckets that later layers tell apart to one.
func wireBucket(bucket string) string {
	if bucket == "schema_violation" || bucket == "semantic_violation" {
		return "valid"
	}
	return bucket
}

func callBucket(call conversation.Call, offered func(string) bool) string {
	switch {
	case call.Fault != nil:
		return "parse_failure"
	case !offered(call.Tool):
		return "unknown_tool"
	}
	return "valid"
}

func replyBucket(reply wire.Reply, offered func(string) bool) string {
	if reply.Error != "" {
		return "provider_error"
	}
	for _, bucket := range []string{"parse_failure", "unknown_tool", "valid"} {
		if slices.ContainsFunc(reply.Calls, func(call conversation.Call) bool { return callBucket(call, offered) == bucket }) {
			return bucket
		}
	}
	return "no_call"
}

// mislabelled has what is read in the lines whose label is wrong.
var mislabelled = map[string]string{
	// Labelled no_call, but its whole text is [{"name": "square_root", "parameters": {}}]: a bare
	// JSON call to the offered tool, which is a parse_failure.
	"2ec914a6c60d": "square_root!in_text",
}

func TestAgreesWithLabelledLines(t *testing.T) {
	for _, file := range []string{"traffic/exchanges.jsonl", "reports/exchanges.jsonl", "published/answers.jsonl", "published/constructed.jsonl"} {
		t.Run(file, func(t *testing.T) {
			suite, _ := os.ReadFile(testkit.SharedData(t, file[:strings.IndexByte(file, '/')]) + "/suite.yaml")
			for _, line := range sharedLines(t, file) {
				reply, offered := readLine(line, string(suite))
				if want, listed := mislabelled[line.Get("id").Str()]; listed && summary(reply) == want {
					continue
				}
				if !agrees(line.Get("want"), reply, offered) {
					t.Errorf("%s: got %s, %s; want %s", line.Get("id").Str(), replyBucket(reply, offered), summary(reply), line.Get("want").JSON())
				}
			}
		})
	}
}

func readLine(line *value.Value, suite string) (wire.Reply, func(string) bool) {
	codec := ByName(line.Get("protocol").Str())
	offered := func(name string) bool {
		if suite != "" {
			return strings.Contains(suite, "name: "+name+"\n")
		}
		return slices.ContainsFunc(codec.Offered(line.Get("request")), func(tool conversation.Tool) bool { return tool.Name == name })
	}
	if codec == nil {
		return wire.Reply{Calls: wire.PromptedCalls(line.Get("text").Str(), false)}, offered
	}
	style := wire.Tools
	if line.Get("mode").Str() == "prompted" {
		style = wire.Text
	}
	return wire.Read(codec, style, line.Get("status").IntOr(200), line.Get("body").Str(), false, offered), offered
}

func agrees(want *value.Value, reply wire.Reply, offered func(string) bool) bool {
	buckets := append(slices.Clone(want.Get("bucket").Get("any").Items()), *want.Get("bucket"))
	if !slices.ContainsFunc(buckets, func(b value.Value) bool { return wireBucket(b.Str()) == replyBucket(reply, offered) }) {
		return false
	}
	return want.Get("calls") == nil || slices.EqualFunc(want.Get("calls").Items(), reply.Calls, func(want value.Value, got conversation.Call) bool {
		return (want.Get("tool") == nil || want.Get("tool").Str() == got.Tool) &&
			(want.Get("arguments") == nil || value.Equal(want.Get("arguments"), got.Arguments)) &&
			(!want.Get("bucket").Is(value.String) || wireBucket(want.Get("bucket").Str()) == callBucket(got, offered))
	})
}

func TestRealRepliesCanBeContinued(t *testing.T) {
	for _, line := range sharedLines(t, "traffic/exchanges.jsonl") {
		codec := ByName(line.Get("protocol").Str())
		reply, _ := readLine(line, "")
		if reply.Broken {
			t.Errorf("%s: a whole response counts as broken: %s", line.Get("id").Str(), reply.Error)
		}
		if problem := checkContinue(codec, reply); problem != "" {
			t.Errorf("%s: %s", line.Get("id").Str(), problem)
		}
	}
}
