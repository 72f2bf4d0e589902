package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// Finding is one broken clause.
type Finding struct {
	Clause, Path, Message string
	// Spot is where the clause stands in the suite, if it does.
	Spot source.Spot
	// Unevaluated is set when the rule could not be evaluated.
	Unevaluated bool
}

// Lookup stands in for a catalog's entries.
type Lookup func(entry *value.Value) (bool, error)

// Subject is a structurally valid call, with everything that its rules may read.
type Subject struct {
	Contract *Contract
	Tool     *Tool
	// Schema is the one that the arguments passed.
	Schema    *schema.Schema
	Arguments *value.Value
	Past      Moment
	Intent    *value.Value
	Lookups   map[string]Lookup
}

// Check returns a finding for every broken rule of the call's tool, in the suite's order.
func (c *Subject) Check() []Finding {
	e := evaluation{Subject: c, root: c.Arguments, rootSchema: c.Schema}
	return e.run(c.Tool.Rules)
}

// evaluation applies rules to one root: the arguments, or a payload.
type evaluation struct {
	*Subject
	root       *value.Value
	rootSchema *schema.Schema
	payload    *value.Value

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
		e.rule, e.first, e.steps = rule, len(e.findings), 0
		rule.kind.check(e)
	}
	return e.findings
}

func (e *evaluation) broken(path, format string, args ...any) {
	message := e.rule.Message
	if message == "" {
		message = fmt.Sprintf(format, args...) + e.condition()
	}
	e.add(Finding{Clause: e.rule.Name, Path: path, Message: message, Spot: e.rule.Spot})
}

func (e *evaluation) unevaluated(path, format string, args ...any) {
	message := "the rule cannot be evaluated: " + fmt.Sprintf(format, args...)
	e.add(Finding{Clause: e.rule.Name, Path: path, Message: message, Spot: e.rule.Spot, Unevaluated: true})
}

func (e *evaluation) add(finding Finding) {
	if !e.full() && !slices.Contains(e.findings[e.first:], finding) {
		e.findings = append(e.findings, finding)
	}
}

func (e *evaluation) full() bool { return len(e.findings)-e.first >= findingsPerRule }

// condition words the rule's guards for the end of a message.
func (e *evaluation) condition() string {
	var words string
	for i, guards := range [][]Guard{e.rule.When, e.rule.Unless} {
		for j, guard := range guards {
			joiner := []string{" when ", " unless "}[i]
			if j > 0 {
				joiner = " and "
			}
			values := make([]string, len(guard.Values))
			for k := range values {
				values[k] = guard.Values[k].Brief()
			}
			words += joiner + guard.Field.String() + " is " + strings.Join(values, " or ")
		}
	}
	return words
}

// SchemaFindings turns the structural layer's findings into clauses such as schema:maximum:speed.
func SchemaFindings(result schema.Result, spot source.Spot) []Finding {
	findings := make([]Finding, len(result.Findings))
	for i, f := range result.Findings {
		findings[i] = Finding{Clause: strings.TrimSuffix("schema:"+f.Keyword+":"+f.Field, ":"), Path: f.Path, Message: f.Message, Spot: spot}
	}
	return findings
}
