package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
)

// Lookup stands in for a catalog's entries.
type Lookup func(entry *value.Value) (bool, error)

// Subject is a structurally valid call, with everything that its rules may read.
type Subject struct {
	Contract *Contract
	// Tool is nil for one that the suite lacks, which Name then names.
	Tool *Tool
	Name string
	// Schema is the one that the arguments passed.
	Schema    *schema.Schema
	Arguments *value.Value
	// Self is the call among those of its Turn, and Approval what a person made of it in a framework's own step.
	Self     *Earlier
	Approval conversation.Approval
	Past     Moment
	// PastIsLost says that Past is known to lack earlier calls.
	PastIsLost bool
	Intent     *value.Value
	Lookups    map[string]Lookup
	Skip       map[*Rule]bool
	// Turn is the reply that the call came in, and Applied gains each rule that applies to it. Either may be nil.
	Turn    *Turn
	Applied *RuleSet
}

func (c *Subject) name() string {
	if c.Tool != nil {
		return c.Tool.Name
	}
	return c.Name
}

// Check returns a finding for every rule that the call breaks, in the suite's order.
func (c *Subject) Check() []Finding { return c.check(atOnce) }

// CheckAtEnd is Check for the rules that wait for the conversation to end.
func (c *Subject) CheckAtEnd() []Finding {
	findings := c.check(atEnd)
	for i := range findings {
		findings[i].AtEnd = true
	}
	return findings
}

func (c *Subject) check(now timing) []Finding {
	e := evaluation{Subject: c, root: c.Arguments, rootSchema: c.Schema, now: now}
	for _, rule := range c.Contract.Rules {
		if rule.kind.judged == now && glob.Any(rule.Tools, c.name()) && rule.Fits(c.name(), c.Schema, c.Arguments) {
			e.run([]*Rule{rule})
		}
	}
	if c.Tool != nil {
		e.run(c.Tool.Rules)
	}
	return e.findings
}

// evaluation applies rules to one root: the arguments, or a payload.
type evaluation struct {
	*Subject
	root       *value.Value
	rootSchema *schema.Schema
	payload    *value.Value
	now        timing
	// unseen is set once an assert has read an entity that was never seen. looked keeps what live look-ups said.
	unseen *Finding
	looked map[[2]string]looked
	shared *expr.Bindings

	rule     *Rule
	findings []Finding
	// first is the index of the current rule's first finding.
	first int
	steps int
}

// findingsPerRule keeps a long array that is wrong throughout from flooding a report.
const findingsPerRule = 20

func (e *evaluation) run(rules []*Rule) []Finding {
	for _, rule := range rules {
		if rule.kind.judged == e.now && !e.Skip[rule] {
			e.rule = rule
			e.first = len(e.findings)
			e.steps = 0
			e.apply(rule)
		}
	}
	return e.findings
}

func (e *evaluation) apply(rule *Rule) {
	if !e.PastIsLost || !rule.Reads(HistoryInput) {
		rule.kind.check(e)
	} else if e.applies() {
		e.unevaluated("", "it looks back, and the conversation's earlier calls are no longer known")
	}
}

func (e *evaluation) broken(path, format string, args ...any) { e.shown(0, path, format, args...) }

// shown is broken, with the turn at which the evidence stands.
func (e *evaluation) shown(turn int, path, format string, args ...any) {
	message := e.rule.Message
	if message == "" {
		message = fmt.Sprintf(format, args...) + e.condition()
	}
	e.add(Finding{Path: path, Message: message, Turn: turn})
}

func (e *evaluation) unevaluated(path, format string, args ...any) {
	message := "the rule cannot be evaluated: " + fmt.Sprintf(format, args...)
	e.add(Finding{Path: path, Message: message, Unevaluated: true})
}

// add keeps a finding, with all that it takes from the current rule.
func (e *evaluation) add(finding Finding) {
	finding.Clause = e.rule.Name
	finding.Spot = e.rule.Spot
	finding.Level = e.rule.Level
	if !e.full() && !slices.Contains(e.findings[e.first:], finding) {
		e.findings = append(e.findings, finding)
	}
}

func (e *evaluation) full() bool { return len(e.findings)-e.first >= findingsPerRule }

// condition words the rule's guards for the end of a message.
func (e *evaluation) condition() string {
	return guardWords(" when ", e.rule.When) + guardWords(" unless ", e.rule.Unless)
}

func guardWords(opening string, guards []Guard) string {
	if len(guards) == 0 {
		return ""
	}
	worded := func(guard Guard) string { return guard.Field.String() + " is " + oneOf(guard.Values) }
	return opening + strings.Join(namesOf(guards, worded), " and ")
}

func oneOf(values []value.Value) string {
	return strings.Join(namesOf(values, func(v value.Value) string { return v.Brief() }), " or ")
}

// SchemaFindings turns the structural layer's findings into clauses such as schema:maximum:speed.
func SchemaFindings(result schema.Result, spot source.Spot) []Finding {
	findings := make([]Finding, len(result.Findings))
	for i, f := range result.Findings {
		clause := strings.TrimSuffix("schema:"+f.Keyword+":"+f.Field, ":")
		findings[i] = Finding{Clause: clause, Path: f.Path, Message: f.Message, Spot: spot}
	}
	return findings
}
