package contract

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

var afterKind = kind{
	name: "after", holds: "An earlier call to this tool succeeded.", shape: textShape, options: []string{"same"}, only: onCalls, reads: "history",
	read: ruleReader.readAfter, check: (*evaluation).after,
}

func (r ruleReader) readAfter(body *value.Value) {
	rule := r.rule
	rule.After = r.Text(body)
	rule.Name = cmp.Or(rule.Name, "after:"+rule.After)
	earlier := r.Tool(rule.After, body)
	for _, item := range source.OneOrMore(r.entry.Get("same")) {
		rule.Fields = append(rule.Fields, r.Argument(r.owner, r.Text(&item), &item))
		r.Argument(earlier, item.Text, &item)
	}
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

// repeats reports whether a successful call to the tool had the rule's fields as this call has them.
func (e *evaluation) repeats(tool string) bool {
	keyOf := func(arguments *value.Value) string {
		return value.Map(e.rule.Fields, func(field Field) *value.Value { return cmp.Or(gather(arguments, field), value.NewNull()) }).Canonical()
	}
	return e.Past.index(e.rule, func(earlier *Earlier, add func(string)) {
		if earlier.Tool == tool {
			add(keyOf(earlier.Arguments))
		}
	})(keyOf(e.Arguments))
}

// stated words the values that this call gives the rule's fields.
func (e *evaluation) stated() string {
	var parts []string
	for _, field := range e.rule.Fields {
		parts = append(parts, field.String()+" "+gather(e.Arguments, field).Brief())
	}
	return strings.Join(parts, " and ")
}
