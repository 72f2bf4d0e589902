// Package contract is the semantic layer: declared rules over calls, and dispositions for results.
package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/format/suite"
)

// Finding is one broken clause.
type Finding struct {
	Clause, Path, Message string
	// Spot is where the clause stands in the suite, if it does.
	Spot source.Spot
	// Unevaluated is set when the rule could not be evaluated.
	Unevaluated bool
}

// Earlier is a call from an earlier turn. Its Result is nil if it did not run.
type Earlier struct {
	Tool      string
	Arguments *value.Value
	Result    *Result
}

// Lookup stands in for a catalog's entries.
type Lookup func(entry *value.Value) (bool, error)

// Call is a structurally valid call, with everything that its rules may read.
type Call struct {
	Suite *suite.Suite
	Tool  *suite.Tool
	// Schema is the one that the arguments passed.
	Schema    *schema.Schema
	Arguments *value.Value
	History   []Earlier
	Intent    *value.Value
	Lookups   map[string]Lookup
}

// Check returns a finding for every broken rule of the call's tool, in the suite's order.
func (c *Call) Check() []Finding {
	e := evaluation{Call: c, root: c.Arguments, rootSchema: c.Schema}
	return e.run(c.Tool.Rules)
}

// evaluation applies rules to one root: the arguments, or a payload.
type evaluation struct {
	*Call
	root       *value.Value
	rootSchema *schema.Schema
	payload    *value.Value

	rule     *suite.Rule
	findings []Finding
	// first is the index of the current rule's first finding.
	first int
	steps int
}

// findingsPerRule keeps a long array that is wrong throughout from flooding a report.
const findingsPerRule = 20

func (e *evaluation) run(rules []*suite.Rule) []Finding {
	for _, rule := range rules {
		e.rule, e.first, e.steps = rule, len(e.findings), 0
		switch rule.Kind {
		case "catalog":
			e.catalog()
		case "exclusive", "at_least_one", "together":
			e.group()
		case "require", "forbid":
			e.presence()
		case "ordered":
			e.ordered()
		case "after":
			e.after()
		case "from":
			e.from()
		case "unique":
			e.unique()
		case "assert":
			e.assert()
		case "echo":
			e.echo()
		case "intent":
			e.intent()
		}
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
	for i, guards := range [][]suite.Guard{e.rule.When, e.rule.Unless} {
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
