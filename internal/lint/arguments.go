package lint

import (
	"slices"

	"github.com/callpact/callpact/internal/base/suggest"
)

func checkArgumentDescriptions(t *subject) {
	for _, f := range t.arguments.descendants() {
		// A constant leaves nothing to choose, and an object is described by its fields.
		if t.description(f) == "" && f.declaration.Get("const") == nil && len(f.propertyNames()) == 0 {
			t.reportField(
				f,
				`add a "description" that says what the value is, and where the model gets it`,
				"has no description",
			)
		}
	}
}

func checkArgumentTypes(t *subject) {
	for _, f := range t.arguments.descendants() {
		switch {
		case !f.has("type", "enum", "const", "properties", "items", "$ref", "$dynamicRef"):
			t.reportField(f, `add one, such as "type": "string"`, "has no type, so any value passes")
		case f.is("array") && !f.has("$ref", "enum", "const", "prefixItems") && len(f.keyword("items").Members())+len(f.keyword("items").Items()) == 0:
			t.reportField(
				f,
				`add one, such as "items": {"type": "string"}`,
				"has no type for its elements, so any value passes",
			)
		}
	}
	for _, f := range append([]*field{t.arguments}, t.arguments.descendants()...) {
		checkRequiredAreDeclared(t, f)
	}
}

func checkRequiredAreDeclared(t *subject, object *field) {
	declared := object.propertyNames()
	for _, name := range object.declaration.Get("required").Items() {
		if name.Str() == "" || slices.Contains(declared, name.Text) || object.has("patternProperties") {
			continue
		}
		path := join(object.path, name.Text)
		suggestion := `declare it under "properties"`
		if near := suggest.Nearest(name.Text, declared); near != "" {
			suggestion = "write " + near + ", if that is the one that you mean"
		}
		t.report(t.spot(&name), path, suggestion, "%s is required and never declared, so it has no type", t.label(path))
	}
}
