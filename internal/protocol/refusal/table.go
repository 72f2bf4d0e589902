package refusal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// row is one refusal. It looks at the tool as a whole, or at each subschema.
type row struct {
	who    family
	kind   Kind
	ofTool func(*checker)
	ofPart func(*checker, *value.Value)
}

var table = []row{
	{openAI, Name, toolName(64, "", "up to 64 letters, digits, _ and -"), nil},
	{anthropic, Name, toolName(128, "", "up to 128 letters, digits, _ and -"), nil},
	{gemini, Name, toolName(128, ".:", "up to 128 letters, digits and _ - . : that start with a letter or _"), nil},

	{openAI | anthropic | gemini, Schema, notAnObject, nil},
	{openAI, Schema, atTheTop("oneOf", "anyOf", "allOf", "enum", "not"), nil},
	{anthropic, Schema, atTheTop("oneOf", "anyOf", "allOf"), nil},
	{openAI, Schema, nil, arrayWithoutItems},
	{anthropic, Schema, nil, propertyNames},
	{gemini, Schema, nil, outsideOpenAPI},

	{openAI | anthropic, Strict, nil, openObject},
	{openAI | anthropic, Strict, nil, unplacedReference},
	{openAI, Strict, nil, optionalProperties},
	{openAI, Strict, nil, referenceIntoProperties},
	{openAI, Strict, nil, lookaround},
	{openAI, Strict, nil, anyValue},
	{anthropic, Strict, recursion, nil},
	{anthropic, Strict, nil, typesBesideEnum},
	{anthropic, Strict, tooManyTools, nil},
	{anthropic, Strict, nil, tooManyParameters},
}

func toolName(limit int, extra, takes string) func(*checker) {
	return func(c *checker) {
		name := c.tool.Name
		if !fitsName(name, limit, extra) || c.row.who == gemini && strings.ContainsAny(name[:1], "0123456789-.:") {
			c.add(
				nil,
				fmt.Sprintf("%s refuses the name %q: it takes %s", c.provider, name, takes),
				"rename it "+portableName(name, 64, "VERB_OBJECT"),
			)
		}
	}
}

func notAnObject(c *checker) {
	if declared := c.tool.Parameters.Get("type"); declared != nil && !lists(declared, "object") {
		c.refuse(declared, "takes arguments that are not an object", "make the value a property of an object")
	}
}

func atTheTop(keywords ...string) func(*checker) {
	return func(c *checker) {
		if keys := present(c.tool.Parameters, keywords...); len(keys) > 0 {
			c.refuse(c.tool.Parameters.Get(keys[0]), "has "+quoted(keys)+" at the top of its schema",
				"declare every argument in one object and state the condition as a rule, or move it into a property")
		}
	}
}

func arrayWithoutItems(c *checker, s *value.Value) {
	switch items := s.Get("items"); {
	case !Allows(s, "array"):
	case items.Is(value.Array), items == nil && s.Get("prefixItems") != nil:
		c.refuse(
			s,
			"is a tuple with no one schema in `items`",
			"make it an object with a name for each place, or give `items` a schema that fits them all",
		)
	case items == nil:
		c.refuse(s, "is an array with no `items`", `add one, such as "items": {"type": "string"}`)
	}
}

func propertyNames(c *checker, s *value.Value) {
	for _, property := range s.Get("properties").Members() {
		if !fitsName(property.Key, 64, ".") {
			c.refuse(&property, "has a property named "+value.Quote(property.Key),
				"rename it "+portableName(property.Key, 64, "NAME")+": a name takes up to 64 letters, digits and _ - .")
		}
	}
}

func outsideOpenAPI(c *checker, s *value.Value) {
	keys := present(s, "$ref", "additionalProperties", "const", "oneOf")
	if len(keys) > 0 && !strings.Contains(strings.ToLower(c.tool.Parameters.Key), "json") {
		c.add(s.Get(keys[0]), fmt.Sprintf("gemini refuses %s of %s under `parameters`", quoted(keys), c.label()),
			"send the schema as `parametersJsonSchema`"+asRecorded)
	}
}

func openObject(c *checker, s *value.Value) {
	if fact, remedy := Unclosable(s, s == c.tool.Parameters); fact != "" {
		c.refuse(s, fact, remedy)
	} else if IsObject(s) && !isClosed(s) {
		c.refuse(s, "is an open object", `set "additionalProperties": false`+asRecorded)
	}
}

// unplacedReference finds references by $id or anchor, which no strict subset has.
func unplacedReference(c *checker, s *value.Value) {
	for _, key := range present(s, "$ref", "$dynamicRef", "$recursiveRef") {
		if ref := s.Get(key); key != "$ref" || ref.Str() != "#" && !strings.HasPrefix(ref.Str(), "#/") {
			c.refuse(
				ref,
				"refers to a schema by its name",
				`put that schema in the top's $defs, and write "$ref": "#/$defs/NAME"`,
			)
		}
	}
}

func optionalProperties(c *checker, s *value.Value) {
	if optional := optionalIn(s); len(optional) > 0 {
		c.refuse(s, "leaves "+quoted(optional)+" optional", `require each, with "null" added to its type`+asRecorded)
	}
}

func optionalIn(s *value.Value) []string {
	required := map[string]bool{}
	for _, name := range s.Get("required").Items() {
		required[name.Str()] = true
	}
	return slices.DeleteFunc(s.Get("properties").Keys(), func(name string) bool { return required[name] })
}

func referenceIntoProperties(c *checker, s *value.Value) {
	ref := s.Get("$ref")
	if strings.HasPrefix(ref.Str(), "#/") &&
		(strings.Count(ref.Text, "/") != 2 || strings.HasPrefix(ref.Text, "#/properties/")) {
		c.refuse(ref, "has a `$ref` to "+ref.Brief(), "move that schema into the top's `$defs`"+asRecorded)
	}
}

// HasLookaround reports whether a pattern looks ahead or behind.
func HasLookaround(pattern string) bool {
	pattern = strings.NewReplacer(`\\`, "_", `\(`, "_").Replace(pattern)
	return slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(opening string) bool {
		return strings.Contains(pattern, opening)
	})
}

func lookaround(c *checker, s *value.Value) {
	if pattern := s.Get("pattern"); HasLookaround(pattern.Str()) {
		c.refuse(
			pattern,
			"has a lookaround in its pattern",
			"check it in the tool, and say it in the description"+asRecorded,
		)
	}
}

func anyValue(c *checker, s *value.Value) {
	parts := slices.Concat(s.Get("properties").Members(), value.NewArray(s.Get("items")).Kids)
	if s.Get("properties") == nil { // beside properties, branches are conditions on them
		parts = slices.Concat(parts, s.Get("anyOf").Items(), s.Get("oneOf").Items())
	}
	parts = slices.Concat(parts, s.Get("$defs").Members(), s.Get("definitions").Members())
	path := c.path
	for i, part := range parts {
		if part.True() ||
			part.Is(value.Object) &&
				len(present(&part, "type", "enum", "const", "properties", "$ref", "anyOf", "oneOf", "allOf")) == 0 {
			c.path = path
			if i < len(s.Get("properties").Members()) {
				c.path = strings.TrimPrefix(path+"."+part.Key, ".")
			}
			c.refuse(
				&part,
				"takes a value of any type",
				"give it a `type`, or list the types that it may have in `anyOf`",
			)
		}
	}
}

func typesBesideEnum(c *checker, s *value.Value) {
	if s.Get("type").Is(value.Array) && s.Get("enum") != nil {
		c.refuse(s.Get("type"), "has a list of types beside `enum`", "remove `type`"+asRecorded)
	}
}

func tooManyTools(c *checker) {
	const limit = 20
	if c.strictTools++; c.strictTools == limit+1 {
		c.refuse(nil, fmt.Sprintf("brings the request to more than %d tools", limit), "offer fewer tools at once")
	}
}

func tooManyParameters(c *checker, s *value.Value) {
	count := func(total *int, more, limit int, what, remedy string) {
		*total += more
		if *total > limit && *total-more <= limit {
			c.refuse(
				s,
				fmt.Sprintf("brings the request to more than %d %s", limit, what),
				remedy+", or offer fewer tools at once",
			)
		}
	}
	count(&c.optionals, len(optionalIn(s)), 24, "optional parameters", "require some of them")
	for _, property := range s.Get("properties").Members() {
		if len(present(&property, "anyOf", "oneOf")) > 0 ||
			len(property.Get("type").Items()) > 1 && property.Get("enum") == nil {
			count(&c.unions, 1, 16, "parameters with a union of types", "give some of them one type")
		}
	}
}
