package differential

import (
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
)

// The dialects, by their $schema.
const (
	undeclared = ""
	draft7     = "http://json-schema.org/draft-07/schema#"
	draft2019  = "https://json-schema.org/draft/2019-09/schema"
	draft2020  = "https://json-schema.org/draft/2020-12/schema"
)

// family is the keywords for one kind of value. A subschema mostly keeps to one, so that they interact.
type family struct {
	kind     value.Kind
	keywords []string
}

var families = []family{
	{
		value.Object,
		[]string{
			"properties",
			"properties",
			"patternProperties",
			"additionalProperties",
			"unevaluatedProperties",
			"propertyNames",
			"required",
			"dependencies",
			"dependentRequired",
			"dependentSchemas",
			"minProperties",
			"maxProperties",
		},
	},
	{
		value.Array,
		[]string{
			"items",
			"items",
			"prefixItems",
			"unevaluatedItems",
			"contains",
			"minItems",
			"maxItems",
			"uniqueItems",
		},
	},
	{value.Number, []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}},
	{value.String, []string{"minLength", "maxLength", "pattern", "format"}},
}

var (
	forAnyKind = []string{
		"type",
		"type",
		"enum",
		"const",
		"allOf",
		"anyOf",
		"oneOf",
		"not",
		"if",
		"then",
		"$ref",
		"$ref",
		"$dynamicRef",
		"title",
	}
	// companions mean something only beside another keyword.
	companions = map[string][]string{
		"if": {"then", "else"}, "contains": {"minContains", "maxContains"}, "items": {"additionalItems"},
		"prefixItems": {"items"}, "properties": {"additionalProperties"},
	}
	types       = []string{"array", "boolean", "integer", "null", "number", "object", "string"}
	annotations = []string{
		"$comment",
		"title",
		"description",
		"default",
		"examples",
		"deprecated",
		"readOnly",
		"writeOnly",
		"contentEncoding",
		"contentMediaType",
		"contentSchema",
	}
)

// drafter draws one document.
type drafter struct {
	dice
	dialect string
	// references leads to each definition.
	references []string
	// dynamic is the keyword of the reference to the root's dynamic anchor, if it has one.
	dynamic string
}

// place is where a subschema stands.
type place struct {
	depth  int
	family family
	// firstTarget is the first definition that it may refer to without making a loop.
	// It is -1 below a property or an item, where any target will do.
	firstTarget int
}

func drawDocument(d dice) *value.Value {
	g := &drafter{
		dice: d,
		dialect: pick(d, []string{
			undeclared,
			undeclared,
			draft7,
			draft7,
			draft7,
			draft2019,
			draft2020,
			draft2020,
			draft2020,
			draft2020,
		}),
	}
	header := value.NewObject("$schema", value.UnlessZero(g.dialect))
	switch {
	case g.dialect == draft2019:
		g.dynamic = "$recursiveRef"
		header = header.With("$recursiveAnchor", value.NewBool(true))
	case g.dialect != draft7 && d.oneIn(4):
		g.dynamic = "$dynamicRef"
		header = header.With("$dynamicAnchor", value.NewString("node"))
	}
	root := place{depth: 3, family: pick(d, slices.Concat(families, families[:2]))}
	folder := "$defs"
	if g.dialect == draft7 || g.dialect == undeclared && d.oneIn(2) {
		folder = "definitions"
	}
	definitions := g.definitions(folder, root.family)
	doc := g.object(root)
	doc.Kids = append(header.Kids, doc.Kids...)
	if len(definitions.Kids) > 0 {
		doc = doc.With(folder, definitions)
	}
	return doc
}

// definitions draws a few, each reached by a pointer, an anchor or an $id.
func (g *drafter) definitions(folder string, f family) *value.Value {
	definitions := value.NewObject()
	for i := range g.below(3) {
		name := "d" + strconv.Itoa(i)
		g.references = append(g.references, pick(
			g.dice,
			[]string{"#/" + folder + "/" + name, "#/" + folder + "/" + name, "#" + name, "urn:example:" + name},
		))
	}
	for i, reference := range g.references {
		name, at := "d"+strconv.Itoa(i), place{2, f, i + 1}
		var definition *value.Value
		switch {
		case reference == "#"+name && g.dialect == draft7:
			definition = g.object(at).Without("$ref").With("$id", value.NewString(reference))
		case reference == "#"+name:
			definition = g.object(at).With("$anchor", value.NewString(name))
		case reference[0] == '#':
			definition = g.schema(at)
		default:
			definition = g.embedded(at).With("$id", value.NewString(reference))
		}
		definitions = definitions.With(name, definition)
	}
	return definitions
}

// embedded draws a resource of its own, which may vie with the root for the dynamic anchor.
func (g *drafter) embedded(at place) *value.Value {
	inner := &drafter{dice: g.dice, dialect: g.dialect}
	if g.dynamic != "$dynamicRef" {
		return inner.object(at)
	}
	inner.dynamic = g.dynamic
	return inner.object(at).With("$dynamicAnchor", value.NewString("node"))
}

func (g *drafter) schema(at place) *value.Value {
	if g.oneIn(8) {
		return value.NewBool(g.oneIn(2))
	}
	return g.object(at)
}

func (g *drafter) object(at place) *value.Value {
	s := value.NewObject()
	if at.depth == 0 {
		at.family = pick(g.dice, families[2:])
	}
	for range 1 + g.below(max(1, at.depth)) {
		switch {
		case g.oneIn(2):
			s = g.add(s, pick(g.dice, at.family.keywords), at)
		case at.depth == 0:
			s = g.add(s, pick(g.dice, []string{"type", "type", "enum", "$ref", "$dynamicRef"}), at)
		default:
			s = g.add(s, pick(g.dice, forAnyKind), at)
		}
	}
	return s
}

func (g *drafter) add(s *value.Value, keyword string, at place) *value.Value {
	switch {
	case keyword == "title":
		keyword = pick(g.dice, annotations)
	case keyword == "$dynamicRef" && (g.dynamic == "" || at.firstTarget >= 0),
		keyword == "prefixItems" && g.dialect == draft2019:
		return s
	case keyword == "$dynamicRef":
		keyword = g.dynamic
	case keyword == "dependencies" && g.dialect != draft7 && g.dialect != undeclared:
		keyword = "dependentSchemas"
	}
	s = s.With(keyword, g.argument(keyword, at))
	if s.Get("prefixItems") != nil && s.Get("items").Is(value.Array) {
		s = s.Without("items")
	}
	for _, companion := range some(g.dice, companions[keyword], 2) {
		s = g.add(s, companion, at)
	}
	return s
}

// argument draws a keyword's value, or nil if it has none in this place.
func (g *drafter) argument(keyword string, at place) *value.Value {
	beside := func() *value.Value { return g.schema(place{at.depth - 1, at.family, at.firstTarget}) }
	below := func() *value.Value { return g.schema(place{at.depth - 1, pick(g.dice, families), -1}) }
	nameList := func() *value.Value { return stringList(some(g.dice, names, 4)) }
	switch keyword {
	case "type":
		if several := some(g.dice, types, 2); len(several) > 0 && g.oneIn(2) {
			return stringList(several)
		}
		return value.NewString(pick(g.dice, []string{at.family.kind.String(), pick(g.dice, types)}))
	case "const", "default":
		return drawValue(g.dice, 1)
	case "enum", "examples":
		count := pick(g.dice, []int{1, 2, 3, 3, 5, 20})
		if g.oneIn(200) {
			count = 0
		}
		return listOf(count, func() *value.Value { return drawValue(g.dice, 1) })
	case "$ref":
		return g.reference(at)
	case "$dynamicRef":
		return value.NewString("#node")
	case "$recursiveRef":
		return value.NewString("#")
	case "allOf", "anyOf", "oneOf":
		return listOf(1+g.below(3), beside)
	case "not", "if", "then", "else", "contentSchema":
		return beside()
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return value.NewNumber(pick(g.dice, numbers))
	case "multipleOf":
		return value.NewNumber(pick(g.dice, divisors))
	case "minLength",
		"maxLength",
		"minItems",
		"maxItems",
		"minContains",
		"maxContains",
		"minProperties",
		"maxProperties":
		return value.NewNumber(pick(g.dice, []string{"0", "1", "2", "2.0", "3"}))
	case "pattern":
		return value.NewString(pick(g.dice, patterns))
	case "format":
		return value.NewString(pick(g.dice, formats))
	case "items":
		if g.dialect != draft2020 && g.oneIn(3) {
			return listOf(1+g.below(2), below)
		}
		return below()
	case "prefixItems":
		return listOf(1+g.below(2), below)
	case "additionalItems", "unevaluatedItems", "additionalProperties", "unevaluatedProperties":
		if g.oneIn(3) {
			return value.NewBool(false)
		}
		return below()
	case "contains":
		return below()
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		return value.NewBool(!g.oneIn(4))
	case "properties":
		return mapOf(some(g.dice, names, 2), below)
	case "patternProperties":
		if g.oneIn(30) {
			return mapOf(some(g.dice, patterns, 4), below)
		}
		return mapOf(some(g.dice, patterns[:len(patterns)-4], 6), below)
	case "propertyNames":
		return g.schema(place{0, at.family, -1})
	case "required":
		return nameList()
	case "dependentRequired":
		return mapOf(some(g.dice, names, 3), nameList)
	case "dependentSchemas":
		return mapOf(some(g.dice, names, 3), beside)
	case "dependencies":
		return mapOf(some(g.dice, names, 3), func() *value.Value {
			return pick(g.dice, []func() *value.Value{nameList, beside})()
		})
	case "contentEncoding":
		return value.NewString("base64")
	case "contentMediaType":
		return value.NewString("application/json")
	}
	return value.NewString("a note")
}

func (g *drafter) reference(at place) *value.Value {
	targets := append([]string{"#"}, g.references...)[min(at.firstTarget, len(g.references))+1:]
	if len(targets) == 0 {
		return nil
	}
	return value.NewString(pick(g.dice, targets))
}

func listOf(count int, draw func() *value.Value) *value.Value {
	list := value.NewArray()
	for range count {
		list.Kids = append(list.Kids, *draw())
	}
	return list
}

func mapOf(keys []string, draw func() *value.Value) *value.Value {
	object := value.NewObject()
	for _, key := range keys {
		object.Kids = append(object.Kids, draw().Named(key))
	}
	return object
}

func stringList(texts []string) *value.Value {
	list := value.NewArray()
	for _, text := range texts {
		list.Kids = append(list.Kids, *value.NewString(text))
	}
	return list
}
