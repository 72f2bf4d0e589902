package schema

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// forOracle copies part of the document for the library. The copy says the same, without what the
// library would refuse or misread. It is made from the document, never from the compiled rules, so
// that a mistake in those cannot reach both checkers.
func (c *compiler) forOracle(part *value.Value) value.Value {
	copied := value.Value{Kind: part.Kind, Key: part.Key, Text: part.Text, Kids: make([]value.Value, 0, len(part.Kids))}
	isSubschema := part.Kind == value.Object && c.nodes[part] != nil
	for i := range part.Kids {
		if !isSubschema {
			copied.Kids = append(copied.Kids, c.forOracle(&part.Kids[i]))
		} else if member := &part.Kids[i]; c.oracleNeeds(member) {
			copied.Kids = append(copied.Kids, c.keywordForOracle(part, member))
		}
	}
	return copied
}

// oracleNeeds drops annotations: the library asserts some of them in draft 7, and is strict about the rest.
func (c *compiler) oracleNeeds(member *value.Value) bool {
	switch member.Key {
	case "format":
		return c.options.Formats && formats[member.Text] != nil
	case "$id", "$anchor", "$dynamicAnchor":
		return len(c.references) > 0 && c.counts(member.Key)
	case "$recursiveAnchor": // it matters only where the oracle abstains
		return false
	}
	return c.counts(member.Key) || c.leadsToSubschema(member)
}

// leadsToSubschema finds the target of a reference under a key that is no keyword.
func (c *compiler) leadsToSubschema(part *value.Value) bool {
	for i := range part.Kids {
		if c.leadsToSubschema(&part.Kids[i]) {
			return true
		}
	}
	return c.nodes[part] != nil
}

func (c *compiler) keywordForOracle(schema, member *value.Value) value.Value {
	switch member.Key {
	case "const":
		return *member
	case "enum", "type", "required":
		return withoutRepeats(*member)
	case "pattern":
		return member.Named(patternKeyword)
	}
	if keywords[member.Key]&holdsCount != 0 {
		return value.NewInt(clampedCount(member)).Named(member.Key)
	}
	copied := c.forOracle(member)
	switch oldTuple := c.needsModern && schema.Get("items").Is(value.Array); {
	case member.Key == "items" && oldTuple:
		copied.Key = "prefixItems"
	case member.Key == "additionalItems" && oldTuple:
		copied.Key = "items"
	case member.Key == "dependencies", member.Key == "dependentRequired":
		for i := range copied.Kids {
			copied.Kids[i] = withoutRepeats(copied.Kids[i])
		}
	case member.Key == "patternProperties":
		c.renameToRE2(copied.Kids)
	}
	return copied
}

func (c *compiler) renameToRE2(entries []value.Value) {
	taken := map[string]bool{}
	for i := range entries {
		name := c.patterns[entries[i].Key].re2
		for taken[name] { // two spellings of one pattern
			name += "(?:)"
		}
		entries[i].Key, taken[name] = name, true
	}
}

func withoutRepeats(list value.Value) value.Value {
	if list.Kind != value.Array {
		return list
	}
	if _, _, found := firstRepeat(list.Kids); found {
		listed := map[string]bool{}
		list.Kids = slices.DeleteFunc(slices.Clone(list.Kids), func(item value.Value) bool {
			text := item.Canonical()
			repeated := listed[text]
			listed[text] = true
			return repeated
		})
	}
	return list
}
