package golden

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// explainer names the causes of one case's changes.
type explainer struct {
	suite      *suite.Suite
	of         *suite.Case
	then, now  goldenfile.CaseBasis
	rerecorded bool
	found      []outcome.Cause
}

// explainer returns nil where the basis does not know the case.
func (c *causes) explainer(pinned goldenfile.Key, of *suite.Case, played *playback.Played) *explainer {
	then, known := c.basis()[pinned]
	if !known {
		return nil
	}
	now := c.basisOf(played, of)
	return &explainer{suite: c.suite.For(of), of: of, then: then, now: now, rerecorded: then.Bytes != now.Bytes}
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

// take returns what was found, or else callpact itself.
func (e *explainer) take() (found []outcome.Cause) {
	if found, e.found = e.found, nil; len(found) == 0 {
		return []outcome.Cause{{Name: outcome.CallpactCause, Detail: "nothing in the suite or the recording changed, so callpact itself did, or the golden was edited"}}
	}
	return found
}

func (e *explainer) ofVerdict(old, now *goldenfile.Call) []outcome.Cause {
	if e == nil {
		return nil
	}
	e.findForVerdict(old, now)
	return e.take()
}

func (e *explainer) findForVerdict(old, now *goldenfile.Call) {
	rewritten := !old.SameCall(now) || old.Arguments == ""
	e.addRecording(rewritten && e.answersChanged())
	tool := cmp.Or(e.suite.Tool(now.Tool), &contract.Tool{Name: now.Tool, Spot: e.suite.Spot})
	structural := func(bucket string) bool { return judge.Earliest(bucket, judge.SchemaViolation) == bucket }
	if now.Arguments != "" && (rewritten || structural(old.Bucket) || structural(now.Bucket)) {
		e.addPart(goldenfile.Part{Kind: schemaPart, Tool: tool.Name}, outcome.SchemaCause, "the schema of "+tool.Name, tool.SchemaSpot())
		e.addFormats(old.Breaks, now.Breaks)
		e.addRecording(len(e.found) == 0 && e.answersChanged()) // an agent's schemas are in its recording
	}
	if structural(now.Bucket) || now.IsStandIn() || now.Bucket == "" {
		return
	}
	clauses := flipped(old.Breaks, now.Breaks)
	if rewritten {
		// Which rules decided for a call that was never pinned is not known, so all that read its fields count.
		clauses = append(clauses, now.Breaks...)
		for _, rule := range e.suite.RulesFor(tool.Name) {
			if reads(rule, now.Arguments) {
				clauses = append(clauses, rule.Name)
			}
		}
	}
	for _, clause := range clauses {
		e.addRule(rulePart, &contract.Tool{Name: everyTool.Name, Spot: e.suite.Spot}, e.suite.Rules, clause)
		e.addRule(rulePart, tool, tool.Rules, clause)
	}
}

func (e *explainer) addFormats(old, now []string) {
	if slices.ContainsFunc(flipped(old, now), func(clause string) bool { return strings.HasPrefix(clause, "schema:format") }) {
		e.addPart(goldenfile.Part{Kind: schemaPart, Name: "formats"}, outcome.SchemaCause, "`formats`", e.suite.Spots["formats"])
	}
}

func flipped(old, now []string) []string {
	return slices.DeleteFunc(slices.Concat(old, now), func(clause string) bool { return slices.Contains(old, clause) && slices.Contains(now, clause) })
}

func reads(rule *contract.Rule, arguments string) bool {
	given, _ := value.Parse(arguments)
	return len(rule.Fields) == 0 || slices.ContainsFunc(rule.Fields, func(field contract.Field) bool { return given.Get(field[0]).Given() })
}

// addRule adds the rule behind a clause and whatever that rule reads, where they differ.
func (e *explainer) addRule(kind string, tool *contract.Tool, rules []*contract.Rule, clause string) {
	spot := tool.Spot
	for _, rule := range rules {
		if rule.Name != clause {
			continue
		}
		spot = rule.Spot
		for _, catalog := range rule.Catalogs {
			e.addPart(goldenfile.Part{Kind: catalogPart, Name: catalog.Name}, outcome.CatalogCause, "the catalog "+catalog.Name, catalog.Spot)
		}
		for _, entity := range rule.Entities {
			e.addPart(goldenfile.Part{Kind: entityPart, Name: entity.Name}, outcome.RuleCause, "the entity "+entity.Name, entity.Spot)
		}
		for _, let := range rule.Lets {
			e.addPart(goldenfile.Part{Kind: letPart, Name: let.Name}, outcome.RuleCause, "the `let` "+let.Name, let.Spot)
		}
		if rule.Reads("messages") {
			e.addRecording(e.rerecorded)
			e.addScriptMessages()
		}
		e.addRecording(rule.Reads("history") && (e.answersChanged() || e.resultsChanged()))
		if rule.Reads("history") {
			e.addEveryFailedWhen()
		}
		if rule.Reads("intent") && e.then.Intent != e.now.Intent {
			e.add(outcome.ExpectationCause, "the intent changed", e.of.Spot)
		}
	}
	e.addPart(goldenfile.Part{Kind: kind, Tool: tool.Name, Name: clause}, outcome.RuleCause, "the rule "+clause, spot)
}

func (e *explainer) ofDecision(old, now *goldenfile.Call) []outcome.Cause {
	if e == nil {
		return nil
	}
	if !old.SameVerdict(now) {
		e.findForVerdict(old, now)
	}
	e.addRecording(e.resultsChanged())
	e.addFailedWhen(now.Tool)
	tool := cmp.Or(e.suite.Tool(now.Tool), &contract.Tool{Name: now.Tool, Spot: e.suite.Spot})
	contract := cmp.Or(tool.Result, &contract.ResultContract{Spot: tool.Spot})
	if old.Unseen != now.Unseen && len(e.found) == 0 {
		e.addResultContract(tool.Name, contract.Spot)
	}
	for _, clause := range []string{old.Clause, now.Clause} {
		switch clause {
		case "schema":
			e.addPart(goldenfile.Part{Kind: resultSchemaPart, Tool: tool.Name}, outcome.SchemaCause, "the result schema of "+tool.Name, contract.Spot)
		case "version":
			e.addPart(goldenfile.Part{Kind: versionPart, Tool: tool.Name}, outcome.RuleCause, "the contract version of "+tool.Name, contract.Spot)
		}
		e.addRule(resultRulePart, tool, contract.Rules, clause)
		e.addPart(goldenfile.Part{Kind: policyPart, Tool: tool.Name, Name: clause}, outcome.RuleCause, "the `failures` entry "+clause, cmp.Or(contract.Failures[clause].Spot, contract.Spot))
	}
	if len(e.found) == 0 && (old.Clause == "schema" || now.Clause == "schema") {
		e.addPart(goldenfile.Part{Kind: schemaPart, Name: "formats"}, outcome.SchemaCause, "`formats`", e.suite.Spots["formats"])
	}
	if len(e.found) == 0 { // of several broken rules, the first decides
		e.addPart(goldenfile.Part{Kind: orderPart, Tool: tool.Name}, outcome.RuleCause, "the order of the rules of "+tool.Name, contract.Spot)
	}
	return e.take()
}

// addResultContract adds a tool's result contract, if it came or went as a whole.
func (e *explainer) addResultContract(tool string, spot source.Spot) {
	isIn := func(parts *goldenfile.Parts) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(*parts)), func(part goldenfile.Part) bool {
			return part.Tool == tool && slices.Contains([]string{resultSchemaPart, resultRulePart, policyPart, versionPart}, part.Kind)
		})
	}
	if now := isIn(e.now.Parts); now != isIn(e.then.Parts) {
		e.add(outcome.RuleCause, "the result contract of "+tool+" was "+map[bool]string{true: "added", false: "removed"}[now], spot)
	}
}

func (e *explainer) ofExpectation() []outcome.Cause {
	if e == nil {
		return nil
	}
	expect := cmp.Or(e.of.Expect, &contract.Expectation{Spot: e.of.Spot})
	for _, each := range expect.All() {
		readsBytes := each.MaxTokens.Given() || each.MaxSeconds.Given() || each.Answer != nil || each.Turns != nil
		e.addRecording(e.answersChanged() || e.resultsChanged() && each.Output != nil || e.rerecorded && readsBytes)
		if each.Output != nil {
			e.addEveryFailedWhen()
		}
	}
	if e.then.Expectation != e.now.Expectation {
		e.add(outcome.ExpectationCause, "the expectation changed", expect.Spot)
	}
	return e.take()
}
