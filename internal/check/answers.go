package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/suite"
)

// Answers are someone's dispositions and reasons for a set of records.
type Answers struct {
	order  []string
	byID   map[string]*value.Value
	graded map[string]bool
}

// LoadAnswers reads a list of {id, disposition, reason}, or a mapping from id to the other two.
func LoadAnswers(path string) (*Answers, error) {
	file, err := source.Read(path, path)
	if err != nil {
		return nil, err
	}
	root, err := file.Data()
	if err != nil {
		return nil, err
	}
	a := &Answers{byID: map[string]*value.Value{}, graded: map[string]bool{}}
	var faults source.Errors
	for _, entry := range root.Kids {
		id := cmp.Or(entry.Get("id"), value.NewString(entry.Key)).Text
		disposition := entry.Get("disposition")
		switch {
		case id == "" || disposition == nil:
			faults = append(
				faults,
				file.Errorf(
					int(entry.Offset),
					"an answer needs an `id`, a `disposition` and a `reason`; add what is missing",
				),
			)
		case !slices.Contains(contract.Dispositions, strings.ToLower(disposition.Str())):
			faults = append(
				faults,
				file.Errorf(
					int(disposition.Offset),
					"`disposition` is %s%s",
					disposition.Brief(),
					suggest.HintOrList(disposition.Str(), contract.Dispositions),
				),
			)
		case a.byID[id] != nil:
			faults = append(
				faults,
				file.Errorf(int(entry.Offset), "the record %q is answered twice; remove one answer", id),
			)
		}
		a.order = append(a.order, id)
		a.byID[id] = &entry
	}
	if len(a.order) == 0 {
		return nil, file.Errorf(
			0,
			"the file holds no answers; list an `id`, a `disposition` and a `reason` for each record",
		)
	}
	return a, faults.Err()
}

// Grade is how one answer fared.
type Grade struct {
	ID string
	// Difference is "" if the answer passes.
	Difference string
	// Decision is the contract's, or nil.
	Decision *contract.Decision
}

// Grade sets the answer for a record against the contract's decision. The suite may be nil.
func (a *Answers) Grade(v Verdict, s *suite.Suite) Grade {
	g, answer := Grade{ID: v.Name()}, a.byID[v.Name()]
	a.graded[g.ID] = true
	if len(v.Calls) > 0 {
		g.Decision = v.Calls[0].Decision
	}
	given := strings.ToLower(answer.Get("disposition").Str())
	reason := answer.Get("reason").Str()
	switch d := g.Decision; {
	case d == nil:
		g.Difference = "the record has no result to decide on"
	case answer == nil:
		g.Difference = "there is no answer; the contract says " + d.Disposition
	case given != d.Disposition:
		g.Difference = fmt.Sprintf("the answer is %s, and the contract says %s", given, d.Disposition)
	case d.Disposition != contract.Accept:
		names := deciders(d, s, v.Calls[0].Tool)
		if !slices.ContainsFunc(names, func(name string) bool {
			return mentions(reason, name)
		}) {
			g.Difference = fmt.Sprintf(
				"%s is right, but the reason %s does not name %s",
				given, value.NewString(reason).Brief(), strings.Join(names, " or "),
			)
		}
	}
	return g
}

// Unused returns a failing grade for each answer that met no record.
func (a *Answers) Unused() (grades []Grade) {
	for _, id := range a.order {
		if !a.graded[id] {
			grades = append(grades, Grade{ID: id, Difference: "no record has this id"})
		}
	}
	return grades
}

// deciders returns the clause that decided, and the fields that it turned on.
func deciders(d *contract.Decision, s *suite.Suite, toolName string) []string {
	names := []string{d.Clause}
	add := func(field []string) {
		// Naming the word "error" says nothing about which error it was.
		name, _, _ := strings.Cut(field[len(field)-1], "[")
		if name != "" && name != "error" &&
			!slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	add(strings.Split(d.Path, "."))
	for _, finding := range d.Findings {
		if finding.Clause == d.Clause || d.Clause == "schema" {
			add(strings.Split(finding.Path, "."))
		}
	}
	if s == nil || s.Tool(toolName) == nil {
		return names
	}
	tool := s.Tool(toolName)
	for _, rule := range slices.Concat(tool.Rules, cmp.Or(tool.Result, &contract.ResultContract{}).Rules) {
		if rule.Name == d.Clause && rule.Assert != nil {
			for _, read := range rule.Assert.Reads {
				add(append([]string{""}, read[1:]...))
			}
		}
	}
	return names
}

// mentions looks for a name as whole words, whatever their case and whatever joins them.
func mentions(text, name string) bool {
	words := func(text string) string {
		apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), apart), " ") + " "
	}
	return strings.Contains(words(text), words(name))
}
