package differential

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// Schemas and values draw on the same few names, numbers and texts, so that they meet at the edges.
var (
	names   = []string{"a", "b", "ab", "x1", "type"}
	numbers = []string{
		"0", "-0", "1", "1.0", "2", "3", "-1", "0.1", "0.3", "1.5", "15e-1", "1e2", "100", "-2.5",
		"9007199254740992", "9007199254740993", "0.30000000000000000001", "1e400",
	}
	divisors = []string{"1", "2", "3", "0.1", "0.5", "1e2"}
	texts    = []string{
		"", "a", "b", "ab", "aa", "abc", "a\n", "1", "x1", "a b", "é", "😀", "😀😀", "٣",
		"2024-02-29", "2023-02-29", "2024-02-29T10:00:00Z", "a@example.com", "192.0.2.1",
	}
	formats = []string{"date", "date-time", "email", "ipv4", "uuid", "unheard-of"}
	// The last four of these are beyond RE2.
	patterns = []string{
		"^a", "b$", "^a*$", "^.$", "^.{2}$", `\d`, `^\w+$`, `\s`, "[^a-b]", "a|1", `\bb`, `^\p{Letter}+$`,
		"^(?=.*b).{2,}", "^(?!a)", "(?<=a)b", `(.)\1`,
	}
)

func drawValue(d dice, depth int) *value.Value {
	kinds := []value.Kind{
		value.Null,
		value.Bool,
		value.Number,
		value.Number,
		value.String,
		value.String,
		value.Array,
		value.Object,
	}
	return drawOfKind(d, pick(d, kinds), nil, depth)
}

// drawValueFor leans towards a value that the schema has something to say about.
func drawValueFor(d dice, schema *value.Value, depth int) *value.Value {
	if len(schema.Members()) == 0 || d.oneIn(8) {
		return drawValue(d, depth)
	}
	member := &schema.Kids[d.below(len(schema.Kids))]
	switch member.Key {
	case "const":
		return member
	case "enum":
		if len(member.Kids) > 0 {
			return member.At(d.below(len(member.Kids)))
		}
	case "allOf", "anyOf", "oneOf":
		return drawValueFor(d, member.At(d.below(len(member.Kids))), depth)
	case "not", "if", "then", "else":
		return drawValueFor(d, member, depth)
	}
	for _, f := range families {
		if slices.ContainsFunc(schema.Kids, func(m value.Value) bool { return slices.Contains(f.keywords, m.Key) }) {
			return drawOfKind(d, f.kind, schema, depth)
		}
	}
	return drawValue(d, depth)
}

func drawOfKind(d dice, kind value.Kind, schema *value.Value, depth int) *value.Value {
	switch kind {
	case value.Null:
		return value.NewNull()
	case value.Bool:
		return value.NewBool(d.oneIn(2))
	case value.Number:
		return value.NewNumber(pick(d, numbers))
	case value.String:
		return value.NewString(pick(d, texts))
	}
	container := &value.Value{Kind: kind}
	switch {
	case depth == 0:
	case kind == value.Array:
		for range pick(d, []int{0, 1, 1, 2, 2, 2, 3, 3, 4, 10}) {
			container.Kids = append(container.Kids, drawValueFor(d, schema.Get("items"), depth-1).Named(""))
		}
	default:
		for _, name := range some(d, names, 2) {
			container.Kids = append(
				container.Kids,
				drawValueFor(d, schema.Get("properties").Get(name), depth-1).Named(name),
			)
		}
		if d.oneIn(2) {
			slices.Reverse(container.Kids)
		}
	}
	return container
}
