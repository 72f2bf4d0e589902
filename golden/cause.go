package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// explainer names the causes of one case's changes.
type explainer struct {
	suite      *suite.Suite
	exit       *redact.Exit
	of         *suite.Case
	then, now  goldenfile.CaseBasis
	rerecorded bool
	// found are the causes of the change at hand.
	found []outcome.Cause
}

// explainer returns nil where the basis does not know the case.
func (c *causes) explainer(pinned goldenfile.Key, of *suite.Case, played *playback.Played) *explainer {
	then, known := c.basis()[pinned]
	if !known {
		return nil
	}
	now := c.basisOf(played, of)
	return &explainer{
		suite:      c.suite.For(of),
		exit:       c.exit,
		of:         of,
		then:       then,
		now:        now,
		rerecorded: then.Bytes != now.Bytes,
	}
}

func (e *explainer) add(name, detail string, spot source.Spot) {
	if cause := (outcome.Cause{Name: name, Detail: detail, Spot: spot}); !slices.Contains(e.found, cause) {
		e.found = append(e.found, cause)
	}
}

// addPart adds a part of the suite, if it differs.
func (e *explainer) addPart(part goldenfile.Part, name, subject string, spot source.Spot) {
	if slices.ContainsFunc(e.of.Defined, func(tool *contract.Tool) bool { return tool.Name == part.Tool }) {
		part = ownPart(e.of, part)
	}
	part = redact.Conceal(e.exit, part)
	switch then, now := (*e.then.Parts)[part], (*e.now.Parts)[part]; {
	case then == now:
	case then == "":
		e.add(name, subject+" was added", spot)
	case now == "":
		e.add(name, subject+" was removed", spot)
	default:
		e.add(name, subject+" changed", spot)
	}
}

func (e *explainer) addRecording(differs bool) {
	if differs {
		e.add(outcome.RecordingCause, recordingChanged, e.of.Spot)
	}
}

func (e *explainer) answersChanged() bool { return e.rerecorded && e.then.Answers != e.now.Answers }
func (e *explainer) resultsChanged() bool { return e.then.Results != e.now.Results }

// take returns what was found, or else callpact itself, and starts afresh for the next change.
func (e *explainer) take() []outcome.Cause {
	found := e.found
	e.found = nil
	if len(found) == 0 {
		const detail = "nothing in the suite or the recording changed, so callpact itself did, or the golden was edited"
		return []outcome.Cause{{Name: outcome.CallpactCause, Detail: detail}}
	}
	return found
}

// tool returns the suite's tool of that name, or one without a contract.
func (e *explainer) tool(name string) *contract.Tool {
	return cmp.Or(e.suite.Tool(name), &contract.Tool{Name: name, Spot: e.suite.Spot})
}

// addSchema adds a tool's schema, and `formats` if a format's verdict flipped, where they differ.
func (e *explainer) addSchema(tool *contract.Tool, old, now *goldenfile.Call) {
	part := goldenfile.Part{Kind: schemaPart, Tool: tool.Name}
	e.addPart(part, outcome.SchemaCause, "the schema of "+tool.Name, tool.SchemaSpot())
	isFormat := func(clause string) bool { return strings.HasPrefix(clause, "schema:format") }
	if slices.ContainsFunc(flipped(old.Breaks, now.Breaks), isFormat) {
		e.addFormats()
	}
}

func (e *explainer) addFormats() {
	e.addPart(formatsPart, outcome.SchemaCause, "`formats`", e.suite.Spots["formats"])
}

// flipped returns the clauses that only one side breaks.
func flipped(old, now []string) []string {
	inBoth := func(clause string) bool { return slices.Contains(old, clause) && slices.Contains(now, clause) }
	return slices.DeleteFunc(slices.Concat(old, now), inBoth)
}

// addRule adds the rule behind a clause and whatever that rule reads, where they differ.
func (e *explainer) addRule(kind string, tool *contract.Tool, rules []*contract.Rule, clause string) {
	spot := tool.Spot
	for _, rule := range rules {
		if rule.Name == clause {
			spot = rule.Spot
			e.addDeclarations(rule)
			e.addInputs(rule)
		}
	}
	e.addPart(goldenfile.Part{Kind: kind, Tool: tool.Name, Name: clause}, outcome.RuleCause, "the rule "+clause, spot)
}

// addDeclarations adds what a rule names elsewhere in the suite, where it differs.
func (e *explainer) addDeclarations(rule *contract.Rule) {
	for _, catalog := range rule.Catalogs {
		part := goldenfile.Part{Kind: catalogPart, Name: catalog.Name}
		e.addPart(part, outcome.CatalogCause, "the catalog "+catalog.Name, catalog.Spot)
	}
	for _, entity := range rule.Entities {
		part := goldenfile.Part{Kind: entityPart, Name: entity.Name}
		e.addPart(part, outcome.RuleCause, "the entity "+entity.Name, entity.Spot)
	}
	for _, let := range rule.Lets {
		part := goldenfile.Part{Kind: letPart, Name: let.Name}
		e.addPart(part, outcome.RuleCause, "the `let` "+let.Name, let.Spot)
	}
}

// addInputs adds what a rule reads of the case and its conversation, where it differs.
func (e *explainer) addInputs(rule *contract.Rule) {
	if rule.Reads("messages") {
		e.addRecording(e.rerecorded)
		e.addScriptMessages()
	}
	if rule.Reads("history") {
		e.addRecording(e.answersChanged() || e.resultsChanged())
		e.addEveryFailedWhen()
	}
	if rule.Reads("intent") && e.then.Intent != e.now.Intent {
		e.add(outcome.ExpectationCause, "the intent changed", e.of.Spot)
	}
}
