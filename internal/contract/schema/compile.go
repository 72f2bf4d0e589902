package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// compiler turns one normalised document into nodes. It keeps the first error and goes on, so
// that its parts need not pass errors up.
type compiler struct {
	options Options
	doc     *value.Value
	draft7  bool
	err     *Error

	nodes      map[*value.Value]*node
	inOrder    []*node
	resources  []*resource
	byAddress  map[string]*resource
	references []reference
	indexes    map[*value.Value]map[string]*value.Value
	patterns   map[string]*pattern
	// patternSize is the work that compiling the patterns has taken so far.
	patternSize int

	// needsModern is set once the document would mean something else in draft 7.
	needsModern bool
	// abstention is set once the document holds something that the oracle cannot judge.
	abstention Abstention
}

func (c *compiler) fail(part *value.Value, format string, args ...any) {
	if c.err == nil {
		c.err = errorAt(part, format, args...)
	}
}

func (c *compiler) compileDocument() (*node, *Error) {
	c.readDraft(c.doc.Get("$schema"))
	root := c.compile(c.doc, c.addResource(c.doc, rootAddress), "")
	c.link()
	for _, n := range c.inOrder {
		if c.err == nil {
			c.survey(n, 0)
		}
	}
	return root, c.err
}

// readDraft takes drafts 4 and 6 as 7, and 2019-09 as 2020-12: tools use nothing that sets them apart.
func (c *compiler) readDraft(declared *value.Value) {
	if declared == nil {
		return
	}
	_, name, _ := strings.Cut(declared.Str(), "://json-schema.org/")
	switch strings.TrimRight(name, "#/") {
	case "draft-04/schema", "draft-06/schema", "draft-07/schema":
		c.draft7 = true
	case "draft/2019-09/schema", "draft/2020-12/schema", "schema":
	default:
		c.fail(declared, "$schema is %s, which is not a known draft; "+
			"remove it, or use https://json-schema.org/draft/2020-12/schema or http://json-schema.org/draft-07/schema#",
			declared.Brief())
	}
}

// counts reports whether a member of a schema has a say in the verdict.
func (c *compiler) counts(key string) bool {
	t, known := keywords[key]
	return known && t&annotation == 0 && !(c.draft7 && t&modernOnly != 0)
}

// compile compiles the subschema that the keyword under holds.
func (c *compiler) compile(source *value.Value, in *resource, under string) *node {
	if n := c.nodes[source]; n != nil {
		return n
	}
	n := &node{source: source, resource: in, types: anyType}
	c.nodes[source] = n
	c.inOrder = append(c.inOrder, n)
	switch {
	case source.Is(value.Object):
		c.compileObject(n)
	case !source.Is(value.Bool):
		c.fail(source, `%s has %s where a schema belongs; use an object such as {"type": "string"}`,
			cmp.Or(under, "the document"), source.Brief())
	case !source.True():
		n.refusal, n.types = refusalUnder(under), 0
	}
	return n
}

func refusalUnder(keyword string) string {
	switch keyword {
	case "additionalProperties", "unevaluatedProperties", "items", "additionalItems", "unevaluatedItems":
		return keyword
	}
	return "false"
}

func (c *compiler) compileObject(n *node) {
	hasRef := n.source.Get("$ref") != nil
	onlyRef := hasRef && c.draft7 // draft 7 ignores what stands beside a $ref
	if !onlyRef {
		c.identify(n)
	}
	for i := range n.source.Kids {
		member := &n.source.Kids[i]
		if !c.counts(member.Key) {
			continue
		}
		if !c.draft7 && (keywords[member.Key]&modernOnly != 0 || hasRef && member.Key != "$ref") {
			c.needsModern = true
		}
		c.compileKeyword(n, member)
	}
	if onlyRef {
		*n = node{source: n.source, resource: n.resource, types: anyType}
	}
	if n.when == nil {
		n.then, n.orElse = nil, nil
	}
	if r := n.objects; r != nil {
		slices.SortFunc(r.patterns, func(a, b patternProperty) int {
			return cmp.Compare(a.pattern.source, b.pattern.source)
		})
		slices.SortFunc(r.dependencies, func(a, b dependency) int {
			return cmp.Or(cmp.Compare(a.trigger, b.trigger), cmp.Compare(a.keyword, b.keyword))
		})
	}
}

func (c *compiler) compileKeyword(n *node, member *value.Value) {
	switch member.Key {
	case "$ref", "$dynamicRef", "$recursiveRef":
		c.references = append(c.references, reference{n, member})
	case "$anchor", "$dynamicAnchor", "$recursiveAnchor":
		c.addAnchor(n, member)
	case "$defs", "definitions":
		c.readSchemaMap(n, member)

	case "type":
		n.types = c.readTypes(member)
	case "const":
		n.constant = newChoices([]value.Value{*member})
	case "enum":
		if c.expect(member, value.Array, "a list of the allowed values") && len(member.Kids) == 0 {
			c.abstention = EmptyEnum
		}
		n.enum = newChoices(member.Items())

	case "allOf":
		n.allOf = c.readSchemaList(n, member)
	case "anyOf":
		n.anyOf = c.readSchemaList(n, member)
	case "oneOf":
		n.oneOf = c.readSchemaList(n, member)
	case "not":
		n.not = c.readSchema(n, member)
	case "if":
		n.when = c.readSchema(n, member)
	case "then":
		n.then = c.readSchema(n, member)
	case "else":
		n.orElse = c.readSchema(n, member)

	case "minimum":
		n.numberRules().minimum = c.readBound(member)
	case "maximum":
		n.numberRules().maximum = c.readBound(member)
	case "exclusiveMinimum":
		n.numberRules().exclusiveMinimum = c.readBound(member)
	case "exclusiveMaximum":
		n.numberRules().exclusiveMaximum = c.readBound(member)
	case "multipleOf":
		n.numberRules().multipleOf = c.readDivisor(member)

	case "minLength":
		n.stringRules().length.least = c.readCount(member)
	case "maxLength":
		n.stringRules().length.most = c.readCount(member)
	case "pattern":
		if c.expect(member, value.String, "a regular expression, as a string") {
			n.stringRules().pattern = c.readPattern(member, member.Text)
		}
	case "format":
		if c.expect(member, value.String, `a name such as "date-time"`) && c.options.Formats {
			n.stringRules().format = formats[member.Text]
		}

	case "items":
		c.compileItems(n, member)
	case "prefixItems":
		n.arrayRules().prefix = c.readSchemaList(n, member)
	case "additionalItems":
		if rest := c.readSchema(n, member); n.source.Get("items").Is(value.Array) {
			n.arrayRules().rest = rest
		}
	case "unevaluatedItems":
		n.unevaluatedItems = c.readSchema(n, member)
	case "contains":
		n.arrayRules().contains = c.readSchema(n, member)
	case "minContains":
		n.arrayRules().matches.least = c.readCount(member)
	case "maxContains":
		n.arrayRules().matches.most = c.readCount(member)
	case "minItems":
		n.arrayRules().length.least = c.readCount(member)
	case "maxItems":
		n.arrayRules().length.most = c.readCount(member)
	case "uniqueItems":
		n.arrayRules().unique = c.expect(member, value.Bool, "true or false") && member.True()

	case "properties":
		n.objectRules().properties = c.readSchemaMap(n, member)
	case "patternProperties":
		c.compilePatternProperties(n, member)
	case "additionalProperties":
		n.objectRules().additional = c.readSchema(n, member)
	case "unevaluatedProperties":
		n.unevaluatedProperties = c.readSchema(n, member)
	case "propertyNames":
		n.objectRules().names = c.readSchema(n, member)
	case "required":
		n.objectRules().required = c.readNames(member, member.Key)
	case "dependencies", "dependentRequired", "dependentSchemas":
		c.compileDependencies(n, member)
	case "minProperties":
		n.objectRules().length.least = c.readCount(member)
	case "maxProperties":
		n.objectRules().length.most = c.readCount(member)
	}
}

// compileItems takes draft 7's list of schemas in any draft, since generators mix them up.
func (c *compiler) compileItems(n *node, member *value.Value) {
	switch {
	case !member.Is(value.Array):
		n.arrayRules().rest = c.readSchema(n, member)
	case !c.draft7 && n.source.Get("prefixItems") != nil:
		c.fail(member, "items is a list beside prefixItems; make it one schema, for the items that follow")
	default:
		n.arrayRules().prefix = c.readSchemaList(n, member)
	}
}

func (c *compiler) compilePatternProperties(n *node, member *value.Value) {
	schemas, rules := c.readSchemaMap(n, member), n.objectRules()
	for i := range member.Members() {
		entry := &member.Kids[i]
		if p := c.readPattern(entry, entry.Key); p != nil {
			rules.patterns = append(rules.patterns, patternProperty{p, schemas[entry.Key]})
			if p.re2 == "" {
				c.abstention = LookaroundInNames
			}
		}
	}
}

func (c *compiler) compileDependencies(n *node, member *value.Value) {
	c.expect(member, value.Object, "an object with a member for each property that others depend on")
	rules := n.objectRules()
	for i := range member.Members() {
		entry := &member.Kids[i]
		d := dependency{keyword: member.Key, trigger: entry.Key}
		if member.Key == "dependentRequired" || member.Key == "dependencies" && entry.Is(value.Array) {
			d.required = c.readNames(entry, member.Key)
		} else {
			d.schema = c.compile(entry, n.resource, member.Key)
		}
		rules.dependencies = append(rules.dependencies, d)
	}
}
