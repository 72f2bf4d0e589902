package schema

import (
	"math"
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

// These read the value of one keyword, and say what belongs there if it is malformed.

func (c *compiler) expect(member *value.Value, kind value.Kind, wanted string) bool {
	if !member.Is(kind) {
		c.fail(member, "%s is %s; use %s", member.Key, member.Brief(), wanted)
	}
	return member.Is(kind)
}

func (c *compiler) readSchema(parent *node, member *value.Value) *node {
	return c.compile(member, parent.resource, member.Key)
}

func (c *compiler) readSchemaList(parent *node, member *value.Value) []*node {
	if c.expect(member, value.Array, "a list of schemas") && len(member.Kids) == 0 {
		c.fail(member, "%s is an empty list; give it a schema, or remove it", member.Key)
	}
	list := make([]*node, len(member.Items()))
	for i := range list {
		list[i] = c.compile(&member.Kids[i], parent.resource, member.Key+" list")
	}
	return list
}

func (c *compiler) readSchemaMap(parent *node, member *value.Value) map[string]*node {
	c.expect(member, value.Object, "an object with a schema for each name")
	schemas := make(map[string]*node, len(member.Members()))
	for i := range member.Members() {
		entry := &member.Kids[i]
		if !isSchema(entry) {
			c.fail(entry, `%s in %s is %s; use a schema such as {"type": "string"}`,
				quoted(entry.Key), member.Key, entry.Brief())
		}
		schemas[entry.Key] = c.compile(entry, parent.resource, member.Key)
	}
	return schemas
}

func (c *compiler) readTypes(member *value.Value) typeSet {
	names := member.Items()
	if len(names) == 0 {
		names = []value.Value{*member}
	}
	var types typeSet
	for i := range names {
		name := &names[i]
		named := typesByName[name.Str()]
		switch {
		case name.Kind == value.Null:
			c.fail(name, `type lists null without quotes; write "null"`)
		case named == 0:
			c.fail(name, "type is %s, which is not a JSON Schema type%s",
				name.Brief(), suggest.HintOrList(name.Str(), typeNames))
		}
		types |= named
	}
	return types
}

// readNames returns the names in order, each once.
func (c *compiler) readNames(list *value.Value, keyword string) []string {
	if !list.Is(value.Array) {
		c.fail(list, "%s has %s where a list belongs; "+
			"list the names of the properties, in the schema of the object that holds them", keyword, list.Brief())
	}
	names := make([]string, len(list.Items()))
	for i := range names {
		if name := &list.Kids[i]; !name.Is(value.String) {
			c.fail(name, "%s lists %s; write the name of a property, in quotes", keyword, name.Brief())
		}
		names[i] = list.Kids[i].Text
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *compiler) readBound(member *value.Value) *bound {
	if !c.expect(member, value.Number, "a number") {
		return nil
	}
	if err := value.CheckNumber(member.Text, 0); err != nil {
		c.fail(member, "%s cannot be used: %v", member.Key, err)
	}
	return &bound{member.Text, nearestFloat(member.Text)}
}

func (c *compiler) readDivisor(member *value.Value) *bound {
	divisor := c.readBound(member)
	if divisor != nil && value.CompareNumbers(divisor.literal, "0") <= 0 {
		c.fail(member, "multipleOf is %s; use a number above 0", member.Brief())
	}
	return divisor
}

func (c *compiler) readCount(member *value.Value) int {
	if !member.Is(value.Number) || !value.IsInteger(member.Text) || value.CompareNumbers(member.Text, "0") < 0 {
		c.fail(member, "%s is %s; use a whole number, 0 or more", member.Key, member.Brief())
	}
	return clampedCount(member)
}

// clampedCount brings a count into range. No value within the limits is as long as the clamp.
func clampedCount(count *value.Value) int { return min(count.IntOr(math.MaxInt32), math.MaxInt32) }

// readPattern returns nil for a pattern that cannot be used.
func (c *compiler) readPattern(part *value.Value, source string) *pattern {
	if p := c.patterns[source]; p != nil || c.err != nil {
		return p
	}
	p, err := compilePattern(source)
	if err != nil {
		c.fail(part, "the pattern %s cannot be used: %v; write it as a JavaScript regular expression",
			quoted(source), err)
		return nil
	}
	c.patternSize += p.size
	if c.patternSize > maxPatternSize {
		c.fail(part, "the schema's patterns, written out, pass the limit of %d characters; "+
			"use fewer or simpler ones", maxPatternSize)
	}
	if c.patterns == nil {
		c.patterns = map[string]*pattern{}
	}
	c.patterns[source] = p
	return p
}

// nearestFloat gives ±Inf or 0 for a number out of range, which still keeps the order.
func nearestFloat(literal string) float64 {
	f, _ := strconv.ParseFloat(literal, 64)
	return f
}

func quoted(text string) string { return value.Quote(value.Shorten(text, 80)) }
