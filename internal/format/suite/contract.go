package suite

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// readContract reads the tools, the names that their rules may use, and the rules for several tools.
func (r *reader) readContract(root *value.Value) {
	s, tools := r.suite, root.Get("tools")
	hasCases := len(root.Get("cases").Items()) > 0 || root.Get("cases_from") != nil
	isForLogs := s.Agent == nil && !hasCases && root.Get("tools_from") == nil
	lacksSchema := func(tool value.Value) bool { return !tool.Get("parameters").Given() }
	s.Open = isForLogs && (len(tools.Items()) == 0 || slices.ContainsFunc(tools.Items(), lacksSchema))
	s.Constrained = root.Get("mode").Str() == Constrained
	r.Names(root.Get("entities"), root.Get("let"))
	if tools != nil || !s.Open || !root.Get("rules").Given() {
		r.readTools(root)
	} else {
		s.FailedWhen = r.FailedWhen(nil, root.Get("failed_when"))
	}
	r.SuiteRules(root.Get("rules"))
	r.readAnswer(root.Get("answer"))
}
