package judge

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/conversation"
)

// end applies the rules that wait for a conversation to end in prose. Only Whole does, so they never stop a call.
func (j *Judge) end() {
	v := &j.verdict
	if len(v.Answers) == 0 || j.shadows { // nothing follows a shadow's calls
		return
	}
	if last := v.Answers[len(v.Answers)-1]; len(last.Calls) > 0 || last.Error != "" || strings.TrimSpace(last.Text) == "" {
		return
	}
	for _, call := range j.calls {
		c := call.judged
		if c == nil || c.Bucket != Valid && c.Bucket != SemanticViolation || call.Failed() {
			continue
		}
		if owed := call.subject.CheckAtEnd(); len(owed) > 0 {
			c.Bucket, c.Findings = SemanticViolation, slices.Concat(c.Findings, owed)
			v.Answers[call.answer].settle()
			v.Bucket = Earliest(v.Bucket, SemanticViolation)
		}
	}
}

// prose returns what a reply says to the user. One whose calls are written in its text says nothing else that counts.
func prose(e *conversation.Event) string {
	if slices.ContainsFunc(e.Calls, func(call conversation.Call) bool {
		return call.Source == nil && call.Raw != "" && strings.Contains(e.Text, call.Raw)
	}) {
		return ""
	}
	return e.Text
}
