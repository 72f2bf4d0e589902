package suite

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

func (r *reader) readResultShape(tool *contract.Tool, v *value.Value) {
	if !v.Given() || !r.section(v, "result") {
		return
	}
	if tool.Result == nil {
		tool.Result = &contract.ResultContract{}
	}
	declared := tool.Result
	declared.Spot = r.Spot(v)
	if r.Text(v.Get("version")) != "" {
		declared.Version = v.Get("version")
	}
	if doc := v.Get("schema"); doc.Given() {
		declared.Document, declared.Schema = doc, r.compile(doc, r.File)
	}
}

func (r *reader) readResultRules(tool *contract.Tool, v *value.Value) {
	if !v.Is(value.Object) {
		return
	}
	declared := tool.Result
	declared.Rules = r.Rules(tool, v.Get("rules"), true)
	for _, rule := range declared.Rules {
		if rule.Name == "schema" || rule.Name == "version" {
			fault := rule.Spot.Errorf("the clause %q is the contract's own; rename this rule", rule.Name)
			r.Faults.Add(fault, rule.Spot)
		}
	}
	declared.Failures = map[string]contract.Policy{}
	declared.FailuresMeaning = r.Mapping(v.Get("failures"))
	for _, entry := range declared.FailuresMeaning.Members() {
		policy := contract.Policy{Action: entry.Str(), Spot: r.Spot(&entry)}
		if entry.Kind == value.Object {
			r.section(&entry, "retry")
			policy.Action = "retry"
			policy.MaxAttempts = r.Count(r.Need(&entry, "max_attempts", "retry clause"), 1, 1)
			policy.Backoff = r.Duration(entry.Get("backoff"), 0)
		} else if policy.Action != "reject" && policy.Action != "escalate" {
			r.WrongType(&entry, "reject, escalate, or a retry clause such as {max_attempts: 3, backoff: 2s}")
		}
		declared.Failures[entry.Key] = policy
	}
}

func (r *reader) readFixtures(tool *contract.Tool, list *value.Value) {
	if list.Given() && r.suite.Agent != nil {
		r.Fail(list, "`fixtures` have no effect beside `agent`, whose program runs its own tools; remove them")
	}
	for _, entry := range r.List(list) {
		if !r.section(&entry, "fixture") {
			continue
		}
		when := r.Mapping(entry.Get("when"))
		for _, condition := range when.Members() {
			r.wantedArgument(tool, &condition)
		}
		failure, status := r.Text(entry.Get("error")), "ok"
		if failure != "" {
			status = "error"
		}
		result := value.NewObject(
			"status", r.Choice(entry.Get("status"), []string{"ok", "error"}, status), "payload", entry.Get("payload"),
			"error", value.UnlessZero(failure), "partial", value.UnlessZero(r.Flag(entry.Get("partial"), false)),
			"contract_version", entry.Get("contract_version"),
		)
		tool.Fixtures = append(tool.Fixtures, contract.Fixture{
			When:    when,
			Attempt: r.Count(entry.Get("attempt"), 1, 0),
			Result:  result,
			Spot:    r.Spot(&entry),
		})
	}
}
