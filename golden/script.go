package golden

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

const messagesPart = "messages"

// addScriptParts adds what is said to each script, if a rule reads that. No script's transcript holds it.
func addScriptParts(parts goldenfile.Parts, s *suite.Suite) {
	readsMessages := func(rule *contract.Rule) bool { return rule.Reads("messages") }
	toolReads := func(tool *contract.Tool) bool { return tool != nil && slices.ContainsFunc(tool.Rules, readsMessages) }
	forAll := slices.ContainsFunc(s.AllRules(), readsMessages) || toolReads(s.Answer)
	for i := range s.Cases {
		if c := &s.Cases[i]; c.Script != nil && (forAll || slices.ContainsFunc(c.Defined, toolReads)) {
			said := value.NewArray(value.NewString(s.System), recorded.Task(c))
			parts[goldenfile.Part{Kind: messagesPart, Name: c.ID}] = said.Fingerprint()
		}
	}
}

func (e *explainer) addScriptMessages() {
	part := goldenfile.Part{Kind: messagesPart, Name: e.of.ID}
	if (*e.then.Parts)[part] != "" && (*e.now.Parts)[part] != "" {
		e.addPart(part, outcome.ExpectationCause, "what the case says to the model", e.of.Spot)
	}
}
