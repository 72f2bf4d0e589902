package golden

import (
	"cmp"
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
)

const failedWhenPart = "failed-when"

func addFailedWhenParts(parts goldenfile.Parts, s *suite.Suite) {
	if s.FailedWhen != nil {
		parts[goldenfile.Part{Kind: failedWhenPart}] = value.Hash(s.FailedWhen.Source)
	}
	for _, tool := range s.Tools {
		if tool.FailedWhen != nil {
			parts[goldenfile.Part{Kind: failedWhenPart, Tool: tool.Name}] = value.Hash(tool.FailedWhen.Source)
		}
	}
}

// addFailedWhen adds what decides whether that tool's results have failed, where it differs. "" is any tool.
func (e *explainer) addFailedWhen(name string) {
	part := goldenfile.Part{Kind: failedWhenPart, Tool: name}
	spot := e.suite.Spot
	if tool := e.suite.Tool(name); tool != nil && tool.FailedWhen != nil {
		spot = tool.FailedWhen.Spot
	}
	if name != "" {
		e.addPart(part, outcome.RuleCause, "`failed_when` of "+name, spot)
	}
	if name == "" || (*e.then.Parts)[part] == "" || (*e.now.Parts)[part] == "" {
		suiteSpot := cmp.Or(e.suite.Spots["failed_when"], e.suite.Spot)
		e.addPart(goldenfile.Part{Kind: failedWhenPart}, outcome.RuleCause, "the suite's `failed_when`", suiteSpot)
	}
}

// addEveryFailedWhen is for what looks back on the results of any tool.
func (e *explainer) addEveryFailedWhen() {
	names := map[string]bool{"": true}
	for _, parts := range []*goldenfile.Parts{e.then.Parts, e.now.Parts} {
		for part := range *parts {
			if part.Kind == failedWhenPart {
				names[part.Tool] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		e.addFailedWhen(name)
	}
}
