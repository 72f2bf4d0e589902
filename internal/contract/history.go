package contract

import (
	"iter"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/format/suite"
)

// successes yields the earlier calls to a tool that succeeded.
func (e *evaluation) successes(tool string) iter.Seq[Earlier] {
	return func(yield func(Earlier) bool) {
		for _, earlier := range e.History {
			if earlier.Tool == tool && earlier.Result.Succeeded() && !yield(earlier) {
				return
			}
		}
	}
}

// repeats reports whether a successful call to the tool had the rule's fields as this call has them.
func (e *evaluation) repeats(tool string) bool {
	for earlier := range e.successes(tool) {
		differs := func(field suite.Field) bool {
			return !same(gather(e.Arguments, field), gather(earlier.Arguments, field))
		}
		if !slices.ContainsFunc(e.rule.Fields, differs) {
			return true
		}
	}
	return false
}

// stated words the values that this call gives the rule's fields.
func (e *evaluation) stated() string {
	var parts []string
	for _, field := range e.rule.Fields {
		parts = append(parts, field.String()+" "+gather(e.Arguments, field).Brief())
	}
	return strings.Join(parts, " and ")
}

func (e *evaluation) after() {
	switch rule := e.rule; {
	case !e.applies() || e.repeats(rule.After):
	case len(rule.Fields) == 0:
		e.broken("", "call %s successfully first", rule.After)
	default:
		e.broken(rule.Fields[0].String(), "call %s successfully with %s first", rule.After, e.stated())
	}
}

func (e *evaluation) unique() {
	given := func(field suite.Field) bool { return gather(e.Arguments, field).Given() }
	if slices.ContainsFunc(e.rule.Fields, given) && e.applies() && e.repeats(e.Tool.Name) {
		e.broken(e.rule.Fields[0].String(), "%s has already succeeded with %s; do not repeat it", e.Tool.Name, e.stated())
	}
}

func (e *evaluation) from() {
	for i, target := range e.rule.Targets {
		seen, remedy := map[string]bool{}, "look it up there first"
		for earlier := range e.successes(target.Tool) {
			if gather(earlier.Result.Payload, target.Field) == nil {
				remedy = "its result has no " + target.Field.String()
			}
			cell{value: gather(earlier.Result.Payload, target.Field)}.leaves(func(c cell) { seen[c.value.Canonical()] = true })
		}
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			row[0].leaves(func(c cell) {
				if !seen[c.value.Canonical()] {
					e.broken(c.path(), "%s is %s, which no earlier result of %s gave; %s", c.path(), c.value.Brief(), target.Tool, remedy)
				}
			})
		})
	}
}
