package contract_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func read(t *testing.T, parts ...string) string {
	text, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// chat reads a list of Chat messages.
func chat(messages *value.Value) *conversation.Conversation {
	talk := &conversation.Conversation{Logged: true}
	kinds := map[string]conversation.Kind{"user": conversation.User, "assistant": conversation.Assistant, "tool": conversation.ToolResult}
	for _, m := range messages.Items() {
		e := conversation.Event{Kind: kinds[m.Get("role").Str()], Text: m.Get("content").Str(), CallID: m.Get("tool_call_id").Str()}
		for _, call := range m.Get("tool_calls").Items() {
			f := call.Get("function")
			e.Calls = append(e.Calls, conversation.Call{ID: call.Get("id").Str(), Tool: f.Get("name").Str(), Arguments: value.MustParse(f.Get("arguments").Str())})
		}
		talk.Add(e)
	}
	return talk
}

// score counts the labelled calls, those of them that break a rule, and the findings on other calls.
// The labels know nothing of consent, so that rule is left out.
func score(t *testing.T, c *contract.Contract, label string, domains ...string) (labelled, found, others int) {
	for _, domain := range domains {
		dir := testkit.SharedData(t, "tau", domain)
		labels := value.MustParse(read(t, dir, "labels.json"))
		files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
		for _, file := range files {
			for text := range strings.Lines(read(t, file)) {
				line := value.MustParse(text)
				verdict, _ := judge.Whole(c, chat(line.Get("messages")), judge.Options{}, nil)
				marked := labels.Get(line.Get("id").Str()).Get(label)
				for i, call := range verdict.Calls() {
					findings := len(slices.DeleteFunc(call.Findings, func(f contract.Finding) bool { return f.Clause == "ask-before-changing" }))
					if marked.Get(strconv.Itoa(i)) != nil || slices.ContainsFunc(marked.Items(), func(v value.Value) bool { return v.IntOr(-1) == i }) {
						labelled, found = labelled+1, found+min(1, findings)
					} else {
						others += findings
					}
				}
			}
		}
	}
	return labelled, found, others
}

func TestContractsFindTheLabelledBreaches(t *testing.T) {
	retail := read(t, testkit.Root(), "docs", "examples", "retail", "suite.yaml")
	if lines := strings.Split(retail, "\n"); len(lines) >= 120 || strings.Contains(strings.ReplaceAll(retail, "payment_history", ""), "history") ||
		slices.ContainsFunc(lines, func(line string) bool { return len(line) > 120 }) {
		t.Error("the retail example must have under 120 lines of at most 120 characters, and not use `history`")
	}
	for _, row := range []struct {
		suite, label string
		domains      []string
	}{
		{retail, "breaches", []string{"retail"}},
		{read(t, "testdata", "airline.yaml"), "breaches", []string{"airline"}},
		{"rules: [{grounded: ids}]", "invented", []string{"retail", "airline"}},
	} {
		labelled, found, others := score(t, contractOf(t, strings.Replace(row.suite, "callpact: 1", "", 1)), row.label, row.domains...)
		// Nine user ids that the labels take as given stand only inside an email address, which grounds nothing.
		if row.label == "invented" {
			others -= 9
		}
		if t.Logf("%s in %s: %d of %d, and %d other findings", row.label, row.domains, found, labelled, others); labelled < 20 || found*100 < labelled*95 || others > 5 {
			t.Fail()
		}
	}
}
