package lint

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// constraints are the keywords that a strict subset may lack.
const constraints wordList = `contains dependencies dependentRequired dependentSchemas exclusiveMaximum exclusiveMinimum format if
	maxItems maxLength maxProperties maximum minItems minLength minProperties minimum multipleOf not pattern
	patternProperties prefixItems propertyNames uniqueItems`

func checkProviderStrict(t *subject) {
	for _, p := range t.targets {
		switch {
		case !p.in(suite.Constrained):
		case p.Constrained == "":
			t.report(t.Spot, "", "use native mode with it", "%s cannot enforce the schema of %s", p.Name, t.Name)
		case isOpenAI(p.Provider) || p.Name == "anthropic":
			checkStrictObjects(t, p)
			checkStrictKeywords(t, p)
		}
	}
}

func checkStrictObjects(t *subject, p target) {
	for _, f := range append([]*field{t.arguments}, t.arguments.descendants()...) {
		if p.Name == "anthropic" && isRecursive(f) {
			t.reportField(f, "unroll it to a fixed depth, or send a flat list with parent ids", "is recursive, which %s refuses in strict mode", p.Name)
		}
	}
	walk(t.normalised, func(path string, object *value.Value) {
		if !declaresType([]*value.Value{object}, []string{"object"}) {
			return
		}
		if extra := object.Get("additionalProperties"); !extra.Is(value.Bool) || extra.True() {
			t.report(t.spot(object), path, `set "additionalProperties": false, as callpact does when it records`,
				"%s is an open object, which %s refuses in strict mode", t.label(path), p.Name)
		}
		optional := keysWhere(object.Get("properties"), func(name string) bool {
			return !slices.ContainsFunc(object.Get("required").Items(), func(required value.Value) bool { return required.Str() == name })
		})
		if optional != nil && isOpenAI(p.Provider) {
			t.report(t.spot(object), path, `require each, with "null" added to its type, as callpact does when it records`,
				"%s leaves %s optional, which %s refuses in strict mode", t.label(path), quoted(optional), p.Name)
		}
	})
}

func isRecursive(f *field) bool {
	for above := f.parent; above != nil; above = above.parent {
		if slices.ContainsFunc(f.all, func(part *value.Value) bool { return part.Get("properties") != nil && slices.Contains(above.all, part) }) {
			return true
		}
	}
	return false
}

// checkStrictKeywords compares the schema with the one that the provider's codec would send,
// so that lint and `record` cannot differ on what is enforced.
func checkStrictKeywords(t *subject, p target) {
	codec := wire.ByName(p.Protocol)
	request := codec.Envelope(wire.Setup{Style: wire.StrictTools, Tools: []conversation.Tool{{Name: t.Name, Parameters: t.normalised}}})
	type use struct{ path, keyword string }
	enforced := map[use]bool{}
	for _, sent := range codec.Offered(request) {
		walk(sent.Parameters, func(path string, subschema *value.Value) {
			for _, key := range subschema.Keys() {
				enforced[use{path, key}] = true
			}
		})
	}
	walk(t.normalised, func(path string, subschema *value.Value) {
		if keys := keysWhere(subschema, func(key string) bool { return constraints.has(key) && !enforced[use{path, key}] }); keys != nil {
			t.report(t.spot(subschema.Get(keys[0])), path, "say it in the description, as callpact does when it records, and check it in the tool",
				"%s does not enforce %s of %s in strict mode", p.Name, quoted(keys), t.label(path))
		}
	})
}
