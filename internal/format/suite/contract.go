package suite

import (
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// Contract says what a tool's result must be, and what each failure leads to.
type Contract struct {
	Version *value.Value
	// Document is the payload's schema as it was written.
	Document *value.Value
	Schema   *schema.Schema
	Rules    []*Rule
	Failures map[string]Policy
	// FailuresMeaning is `failures` as it was written.
	FailuresMeaning *value.Value
	Spot            source.Spot
}

// Policy is what a class of failure leads to.
type Policy struct {
	// Action is reject, escalate or retry.
	Action      string
	MaxAttempts int
	Backoff     time.Duration
	Spot        source.Spot
}

// Fixture is a canned result for the calls whose arguments include When.
type Fixture struct {
	When *value.Value
	// Attempt, if not 0, is the only attempt that the fixture answers.
	Attempt int
	// Result is as in a `check` line.
	Result *value.Value
	Spot   source.Spot
}

func (r *reader) readResultShape(tool *Tool, v *value.Value) {
	if !v.Given() || !r.section(v, "result") {
		return
	}
	if tool.Result == nil {
		tool.Result = &Contract{}
	}
	contract := tool.Result
	contract.Spot = r.spot(v)
	if r.text(v.Get("version")) != "" {
		contract.Version = v.Get("version")
	}
	if doc := v.Get("schema"); doc.Given() {
		contract.Document, contract.Schema = doc, r.compile(doc, r.file)
	}
}

func (r *reader) readResultRules(tool *Tool, v *value.Value) {
	if !v.Is(value.Object) {
		return
	}
	contract := tool.Result
	contract.Rules = r.readRules(tool, v.Get("rules"), true)
	for _, rule := range contract.Rules {
		if rule.Name == "schema" || rule.Name == "version" {
			r.faults.Add(rule.Spot.Errorf("the clause %q is the contract's own; rename this rule", rule.Name), rule.Spot)
		}
	}
	contract.Failures, contract.FailuresMeaning = map[string]Policy{}, r.mapping(v.Get("failures"))
	for _, entry := range contract.FailuresMeaning.Members() {
		policy := Policy{Action: entry.Str(), Spot: r.spot(&entry)}
		if entry.Kind == value.Object {
			r.section(&entry, "retry")
			policy.Action = "retry"
			policy.MaxAttempts = r.count(r.need(&entry, "max_attempts", "retry clause"), 1, 1)
			policy.Backoff = r.duration(entry.Get("backoff"), 0)
		} else if policy.Action != "reject" && policy.Action != "escalate" {
			r.wrongType(&entry, "reject, escalate, or a retry clause such as {max_attempts: 3, backoff: 2s}")
		}
		contract.Failures[entry.Key] = policy
	}
}

func (r *reader) readFixtures(tool *Tool, list *value.Value) {
	if list.Given() && r.suite.Agent != nil {
		r.fail(list, "`fixtures` have no effect beside `agent`, whose program runs its own tools; remove them")
	}
	for _, entry := range r.list(list) {
		if !r.section(&entry, "fixture") {
			continue
		}
		when := r.mapping(entry.Get("when"))
		for _, condition := range when.Members() {
			r.wantedArgument(tool, &condition)
		}
		failure, status := r.text(entry.Get("error")), "ok"
		if failure != "" {
			status = "error"
		}
		result := value.NewObject(
			"status", r.choice(entry.Get("status"), []string{"ok", "error"}, status), "payload", entry.Get("payload"),
			"error", value.UnlessZero(failure), "partial", value.UnlessZero(r.flag(entry.Get("partial"), false)),
			"contract_version", entry.Get("contract_version"),
		)
		tool.Fixtures = append(tool.Fixtures, Fixture{when, r.count(entry.Get("attempt"), 1, 0), result, r.spot(&entry)})
	}
}
