package judge

import (
	"slices"
	"strings"
)

// end applies the rules that wait for a conversation to end in prose. Only Whole does, so they never stop a call.
func (j *Judge) end() {
	if j.shadows || !j.verdict.endsInProse() { // nothing follows a shadow's calls
		return
	}
	for _, call := range j.calls {
		c := call.judged
		if c == nil || !c.reachedRules() || call.Failed() || c.Replaced {
			continue
		}
		if owed := call.subject.CheckAtEnd(); len(owed) > 0 {
			c.Findings = slices.Concat(c.Findings, owed)
			j.settleAgain(call)
		}
	}
}

func (c *Verdict) endsInProse() bool {
	if len(c.Answers) == 0 {
		return false
	}
	last := &c.Answers[len(c.Answers)-1]
	return len(last.Calls) == 0 && last.Error == "" && strings.TrimSpace(last.Text) != ""
}

func (c *Call) reachedRules() bool { return c.Bucket == Valid || c.Bucket == SemanticViolation }
