package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// readPeers reads one or more tools that a rule turns on, and the arguments in `same`.
func (r ruleReader) readPeers(body *value.Value) {
	rule, same := r.rule, source.OneOrMore(r.entry.Get("same"))
	if len(source.OneOrMore(body)) == 0 {
		r.WrongType(body, "a tool, or a list of tools")
	}
	rule.Fields = r.readSame()
	for _, item := range source.OneOrMore(body) {
		rule.Peers = append(rule.Peers, r.Text(&item))
		peer := r.Tool(item.Text, &item)
		for _, field := range same {
			r.Argument(peer, field.Text, &field)
		}
	}
	if rule.Name == "" {
		rule.Name = rule.Kind + ":" + strings.Join(rule.Peers, ",")
	}
}

func (r ruleReader) readSame() []Field {
	for _, item := range source.OneOrMore(r.entry.Get("same")) {
		r.rule.Same = append(r.rule.Same, r.need(r.argument(r.Text(&item), &item)))
	}
	return r.rule.Same
}

// keyOf is the same for two calls whose arguments agree in those fields.
func keyOf(arguments *value.Value, fields []Field) string {
	return value.Map(fields, func(field Field) *value.Value { return cmp.Or(gather(arguments, field), value.NewNull()) }).Canonical()
}

// succeeded returns the first successful call to one of the tools that had the rule's fields as this call has them, or nil.
func (e *evaluation) succeeded(key indexKey, tools ...string) *Earlier {
	return ofSuccesses(e.Past, key, firstWith(e.rule.Fields, tools))[keyOf(e.Arguments, e.rule.Fields)]
}

func firstWith(fields []Field, tools []string) func(*Earlier, map[string]*Earlier) {
	return func(call *Earlier, first map[string]*Earlier) {
		if slices.Contains(tools, call.Tool) {
			keepFirst(first, keyOf(call.Arguments, fields), call)
		}
	}
}

// stated words the values that this call gives those fields, as " with a 1 and b 2".
func (e *evaluation) stated(fields []Field) string { return stated(e.Arguments, fields) }

func stated(arguments *value.Value, fields []Field) string {
	if len(fields) == 0 {
		return ""
	}
	return " with " + strings.Join(namesOf(fields, func(field Field) string { return field.String() + " " + gather(arguments, field).Brief() }), " and ")
}

func firstPath(fields []Field) string {
	if len(fields) == 0 {
		return ""
	}
	return fields[0].String()
}
