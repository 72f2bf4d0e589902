// Package probe constructs calls on each side of every keyword and rule. A keyword's are labelled by how they
// were made. A rule's are found by a search that asks the judge, so this package has no reading of the rules.
package probe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// Label is a verdict, as far as it is known.
type Label struct {
	Bucket string
	// Clauses are sorted. They are nil where the construction does not know their names.
	Clauses []string
	// Disposition is "" without a result, and Clause is "" where no one clause decides it.
	Disposition, Clause string
	// Call says which of a line's calls this is about, counted from 1. It is 0 where there is only one.
	Call int
}

// Value returns the label as the `want` of a line.
func (l Label) Value() *value.Value {
	calls := value.NewArray()
	if l.Bucket != judge.NoCall && l.Bucket != judge.ProviderError {
		var clauses *value.Value
		if l.Clauses != nil {
			clauses = value.NewStrings(l.Clauses)
		}
		calls = value.NewArray(value.NewObject(
			"bucket", l.Bucket,
			"clauses", clauses,
			"disposition", value.UnlessZero(l.Disposition),
			"clause", value.UnlessZero(l.Clause),
		))
	}
	return value.NewObject("call", value.UnlessZero(l.Call), "bucket", l.Bucket, "calls", calls)
}

func (l Label) String() string {
	words := slices.Concat([]string{l.Bucket}, l.Clauses, []string{l.Disposition, l.Clause})
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// Probe is one `check` line with its label.
type Probe struct {
	ID   string
	Want Label
	// input is the line without its id and label.
	input *value.Value
}

// Line returns the probe as `check` reads it.
func (p Probe) Line() string {
	line := value.NewObject("id", p.ID)
	line.Kids = append(line.Kids, p.input.Kids...)
	return printable.JSON(line.With("want", p.Want.Value()).JSON())
}

// Gap is something that could not be constructed.
type Gap struct{ Tool, What string }

// Set is all that was constructed for a suite.
type Set struct {
	Suite  *suite.Suite
	Probes []Probe
	Rules  []*Rule
	Gaps   []Gap

	ids    map[string]int
	inputs map[string]bool
}

// Construct makes a suite's probes. offered are the tools of an agent's recorded requests, if there are any.
func Construct(s *suite.Suite, offered []conversation.Tool) (*Set, error) {
	set := &Set{Suite: s, ids: map[string]int{}, inputs: map[string]bool{}}
	tools, err := newTools(set, offered)
	if err != nil {
		return nil, err
	}
	if s.Agent != nil && offered == nil {
		set.Gaps = append(set.Gaps, Gap{What: "calls from the agent's own schemas: it has no recordings yet"})
	}
	for _, t := range tools {
		t.construct()
	}
	for _, rule := range slices.Backward(s.Rules) {
		set.gather(rule)
	}
	set.addExchanges(tools)
	return set, nil
}

// Lines returns the set as JSON Lines.
func (s *Set) Lines() string {
	var lines strings.Builder
	for _, p := range s.Probes {
		lines.WriteString(p.Line() + "\n")
	}
	return lines.String()
}

// add keeps a probe, unless the set has the same input already.
func (s *Set) add(id string, input *value.Value, want Label) {
	text := value.Hash(input.Sorted())
	if s.inputs[text] {
		return
	}
	s.inputs[text] = true
	s.ids[id]++
	if s.ids[id] > 1 {
		id += "~" + strconv.Itoa(s.ids[id])
	}
	s.Probes = append(s.Probes, Probe{id, want, input})
}
