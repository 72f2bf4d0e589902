package schema

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Walk visits every subschema of a document once, true and false among them, from the root down.
// The path is as in Finding.Field, with * for a property that has no one name. A definition has
// the path of the first field that points to it, or else one like $defs.Name.
// The document need not be normalised, or even compile.
func Walk(doc *value.Value, visit func(path string, subschema *value.Value)) {
	w := walker{doc: doc, visit: visit, visited: map[*value.Value]bool{}}
	w.walk("", doc, 0)
	for i := 0; i < len(w.definitions); i++ {
		w.walk(w.definitions[i].path, w.definitions[i].schema, 0)
	}
}

type walker struct {
	doc     *value.Value
	visit   func(string, *value.Value)
	visited map[*value.Value]bool
	// definitions wait until the fields have had their chance to point to them.
	definitions []definition
}

type definition struct {
	path   string
	schema *value.Value
}

func (w *walker) walk(path string, schema *value.Value, references int) {
	// A longer chain would make long paths; its end is still visited, as a definition.
	const maxReferences = 32
	if !isSchema(schema) || w.visited[schema] {
		return
	}
	w.visited[schema] = true
	w.visit(path, schema)
	for i := range schema.Members() {
		switch member := &schema.Kids[i]; {
		case member.Key == "$ref" && references < maxReferences:
			w.walk(path, w.pointedTo(member.Str()), references+1)
		case member.Key == "$defs", member.Key == "definitions":
			for j := range member.Members() {
				entry := &member.Kids[j]
				name := joinName(joinName(path, member.Key), entry.Key)
				w.definitions = append(w.definitions, definition{name, entry})
			}
		case holdsSeveral(member):
			for j := range member.Kids {
				w.walk(pathUnder(path, member.Key, member.Kids[j].Key), &member.Kids[j], references)
			}
		case keywords[member.Key]&holdsSchema != 0:
			w.walk(pathUnder(path, member.Key, ""), member, references)
		}
	}
}

func pathUnder(path, keyword, name string) string {
	switch keyword {
	case "properties":
		return joinName(path, name)
	case "patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames":
		return joinName(path, "*")
	}
	return path
}

// pointedTo follows a pointer from the root, and returns nil for any other reference.
func (w *walker) pointedTo(reference string) *value.Value {
	if !strings.HasPrefix(reference, "#/") {
		return nil
	}
	at := w.doc
	for _, token := range pointerTokens(unescapeFragment(reference[1:])) {
		at = kid(at, token)
	}
	return at
}
