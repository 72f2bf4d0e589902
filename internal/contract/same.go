package contract

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/words"
)

// readPeers reads one or more tools that a rule turns on, and the arguments in `same`.
func (r ruleReader) readPeers(body *value.Value) {
	rule := r.rule
	same := source.OneOrMore(r.entry.Get("same"))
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
		rule.Name = rule.kind.name + ":" + strings.Join(rule.Peers, ",")
	}
}

func (r ruleReader) readSame() []Field {
	for _, item := range source.OneOrMore(r.entry.Get("same")) {
		r.rule.Same = append(r.rule.Same, r.need(r.argument(r.Text(&item), &item)))
	}
	return r.rule.Same
}

// peersCalled returns a call to each of the rule's peers, for probing.
func peersCalled(rule *Rule, act Act) []Circumstance {
	return mapped(rule.Peers, func(peer string) Circumstance {
		return Circumstance{Act: act, Tool: peer, Shares: rule.Same}
	})
}

// keyOf is the same for two calls whose arguments agree in those fields.
func keyOf(arguments *value.Value, fields []Field) string {
	const usualBytes = 64 // which then stay on the stack
	key := append(make([]byte, 0, usualBytes), '(')
	for _, field := range fields {
		key = append(key, sameAs(gather(arguments, field))...)
		key = append(key, ',')
	}
	return string(key)
}

// sameAs is every rule's idea of the same value: 7 is "7", and texts go by words.Key.
func sameAs(v *value.Value) string {
	switch {
	case !v.Given():
		return "null"
	case v.Kind == value.Array:
		return "[" + strings.Join(namesOf(v.Kids, func(item value.Value) string { return sameAs(&item) }), ",") + "]"
	case v.Kind == value.Object:
		named := func(member value.Value) string { return strconv.Quote(member.Key) + sameAs(&member) }
		return "{" + strings.Join(namesOf(v.SortedMembers(), named), ",") + "}"
	case v.Kind == value.Bool:
		return v.Text
	}
	key := words.Key(keyText(v))
	return strconv.Itoa(len(key)) + ":" + key
}

// ofTool keeps each tool's keys apart in one index. An index for each tool would read every call once for each.
func ofTool(tool, key string) string { return tool + "\x00" + key }

// governs reports whether an earlier call is to a tool that the rule is for.
func (e *evaluation) governs(call *Earlier) bool {
	if e.rule.Wide {
		return glob.Any(e.rule.Tools, call.Tool)
	}
	return call.Tool == e.name()
}

// peerThatSucceeded returns the first successful call to a peer that agrees with this one in `same`, or nil.
func (e *evaluation) peerThatSucceeded() *Earlier {
	rule := e.rule
	first := ofSuccesses(e.Past, indexKey{owner: rule}, func(call *Earlier, first map[string]*Earlier) {
		if slices.Contains(rule.Peers, call.Tool) {
			keepFirst(first, keyOf(call.Arguments, rule.Same), call)
		}
	})
	return first[keyOf(e.Arguments, rule.Same)]
}

// stated words the values that this call gives those fields, as " with a 1 and b 2".
func (e *evaluation) stated(fields []Field) string { return stated(e.Arguments, fields) }

func stated(arguments *value.Value, fields []Field) string {
	if len(fields) == 0 {
		return ""
	}
	withValue := func(field Field) string { return field.String() + " " + gather(arguments, field).Brief() }
	return " with " + strings.Join(namesOf(fields, withValue), " and ")
}

func firstPath(fields []Field) string {
	if len(fields) == 0 {
		return ""
	}
	return fields[0].String()
}
