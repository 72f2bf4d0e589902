package golden

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// ofVerdict explains a change of a call's bucket or clauses.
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
	tool := e.tool(now.Tool)
	if rewritten {
		unpinned := goldenfile.Part{Kind: unpinnedPart, Tool: tool.Name}
		e.addPart(unpinned, outcome.RuleCause, "`unpinned` of "+tool.Name, tool.Entry)
	}
	if now.Arguments != "" && (rewritten || stopsBeforeRules(old.Bucket) || stopsBeforeRules(now.Bucket)) {
		e.addSchema(tool, old, now)
		e.addRecording(len(e.found) == 0 && e.answersChanged()) // an agent's schemas are in its recording
	}
	if stopsBeforeRules(now.Bucket) || now.IsStandIn() || now.Bucket == "" {
		return
	}
	clauses := flipped(old.Clauses(), now.Clauses())
	if rewritten {
		// Which rules decided for a call that was never pinned is not known, so all that read its fields count.
		clauses = slices.Concat(clauses, now.Breaks, e.rulesReading(now))
	}
	for _, clause := range clauses {
		e.addRule(rulePart, &contract.Tool{Name: everyTool, Spot: e.suite.Spot}, e.suite.Rules, clause)
		e.addRule(rulePart, tool, tool.Rules, clause)
	}
}

func stopsBeforeRules(bucket string) bool {
	return judge.Earliest(bucket, judge.SchemaViolation) == bucket
}

// rulesReading names the rules that read the whole of a call, or an argument that it has.
func (e *explainer) rulesReading(call *goldenfile.Call) (names []string) {
	arguments, _ := value.Parse(call.Arguments)
	isGiven := func(field contract.Field) bool { return arguments.Get(field[0]).Given() }
	for _, rule := range e.suite.RulesFor(call.Tool) {
		if len(rule.Fields) == 0 || slices.ContainsFunc(rule.Fields, isGiven) {
			names = append(names, rule.Name)
		}
	}
	return names
}

// ofAnswer explains a change of a structured answer.
func (e *explainer) ofAnswer(old, now *goldenfile.Call) []outcome.Cause {
	if e == nil {
		return nil
	}
	declared := cmp.Or(e.suite.Answer, &contract.Tool{Name: contract.AnswerName, Spot: e.suite.Spot})
	e.addRecording(e.rerecorded && (!old.SameCall(now) || now.Arguments == ""))
	e.addPart(goldenfile.Part{Kind: answerPart}, outcome.RuleCause, "`answer`", declared.Spot)
	if old.Bucket != now.Bucket || !slices.Equal(old.Clauses(), now.Clauses()) {
		e.addSchema(declared, old, now)
	}
	for _, clause := range flipped(old.Clauses(), now.Clauses()) {
		e.addRule(rulePart, declared, declared.Rules, clause)
	}
	e.addRecording(len(e.found) == 0 && e.rerecorded) // a request's schema is in the recording
	return e.take()
}

// ofDecision explains a change of a result's disposition.
func (e *explainer) ofDecision(old, now *goldenfile.Call) []outcome.Cause {
	if e == nil {
		return nil
	}
	if !old.SameVerdict(now) {
		e.findForVerdict(old, now)
	}
	e.addRecording(e.resultsChanged())
	e.addFailedWhen(now.Tool)
	tool := e.tool(now.Tool)
	result := cmp.Or(tool.Result, &contract.ResultContract{Spot: tool.Spot})
	if old.Unseen != now.Unseen && len(e.found) == 0 {
		e.addResultContract(tool.Name, result.Spot)
	}
	e.addResultClause(tool, result, old.Clause)
	e.addResultClause(tool, result, now.Clause)
	if len(e.found) == 0 && (old.Clause == "schema" || now.Clause == "schema") {
		e.addFormats()
	}
	if len(e.found) == 0 { // of several broken rules, the first decides
		order := goldenfile.Part{Kind: orderPart, Tool: tool.Name}
		e.addPart(order, outcome.RuleCause, "the order of the rules of "+tool.Name, result.Spot)
	}
	return e.take()
}

// addResultClause adds the parts of a result contract that stand behind a clause, where they differ.
func (e *explainer) addResultClause(tool *contract.Tool, result *contract.ResultContract, clause string) {
	switch clause {
	case "schema":
		part := goldenfile.Part{Kind: resultSchemaPart, Tool: tool.Name}
		e.addPart(part, outcome.SchemaCause, "the result schema of "+tool.Name, result.Spot)
	case "version":
		part := goldenfile.Part{Kind: versionPart, Tool: tool.Name}
		e.addPart(part, outcome.RuleCause, "the contract version of "+tool.Name, result.Spot)
	}
	e.addRule(resultRulePart, tool, result.Rules, clause)
	policy := goldenfile.Part{Kind: policyPart, Tool: tool.Name, Name: clause}
	spot := cmp.Or(result.Failures[clause].Spot, result.Spot)
	e.addPart(policy, outcome.RuleCause, "the `failures` entry "+clause, spot)
}

// addResultContract adds a tool's result contract, if it came or went as a whole.
func (e *explainer) addResultContract(tool string, spot source.Spot) {
	had := hasResultContract(e.then.Parts, tool)
	has := hasResultContract(e.now.Parts, tool)
	switch {
	case has && !had:
		e.add(outcome.RuleCause, "the result contract of "+tool+" was added", spot)
	case had && !has:
		e.add(outcome.RuleCause, "the result contract of "+tool+" was removed", spot)
	}
}

func hasResultContract(parts *goldenfile.Parts, tool string) bool {
	kinds := []string{resultSchemaPart, resultRulePart, policyPart, versionPart}
	for part := range *parts {
		if part.Tool == tool && slices.Contains(kinds, part.Kind) {
			return true
		}
	}
	return false
}

// ofExpectation explains a change in what a case meets or misses.
func (e *explainer) ofExpectation() []outcome.Cause {
	if e == nil {
		return nil
	}
	expect := cmp.Or(e.of.Expect, &contract.Expectation{Spot: e.of.Spot})
	for _, each := range expect.All() {
		readsBytes := each.MaxTokens.Given() || each.MaxSeconds.Given() || each.Answer != nil || each.Turns != nil
		e.addRecording(e.answersChanged() || e.rerecorded && readsBytes)
		if each.Output != nil {
			e.addRecording(e.resultsChanged())
			e.addEveryFailedWhen()
		}
	}
	e.addRecording(e.rerecorded && (e.of.Faults != nil || e.of.Script != nil) && len(e.found) == 0)
	if e.then.Expectation != e.now.Expectation {
		e.add(outcome.ExpectationCause, "the expectation changed", expect.Spot)
	}
	return e.take()
}
