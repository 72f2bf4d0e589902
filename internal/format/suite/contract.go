package suite

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// readContract reads the tools, the names that their rules may use, and the rules that stand for several of them.
func (r *reader) readContract(root *value.Value) {
	s, tools := r.suite, root.Get("tools")
	isForLogs := s.Agent == nil && len(root.Get("cases").Items()) == 0 && root.Get("cases_from") == nil && root.Get("tools_from") == nil
	lacksSchema := func(tool value.Value) bool { return !tool.Get("parameters").Given() }
	s.Open = isForLogs && (len(tools.Items()) == 0 || slices.ContainsFunc(tools.Items(), lacksSchema))
	r.Names(root.Get("entities"), root.Get("let"))
	if tools != nil || !s.Open || !root.Get("rules").Given() {
		r.readTools(root)
	}
	r.SuiteRules(root.Get("rules"))
	r.readAnswer(root.Get("answer"))
}
