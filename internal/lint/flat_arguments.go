package lint

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/terminal"
)

var encodedWording = pattern(
	`\b(json[- ](string|encoded|object|blob|formatted)|(stringified|serialized|serialised|as) json)\b`,
)

func checkFlatArguments(t *subject) {
	const declare = "replace it with one named, typed argument for each value that the tool reads"
	root := t.arguments
	if extra := root.keyword("additionalProperties"); root.isFreeForm() && (extra.True() || extra.Is(value.Object)) {
		t.report(
			t.spot(extra),
			"",
			"declare a named, typed argument for each value that the tool reads",
			"%s takes any arguments at all",
			t.Name,
		)
	}
	for _, f := range root.children {
		names := f.propertyNames()
		switch {
		case f.isFreeForm():
			t.reportField(f, declare, "is a free-form object, so the model must guess its keys")
		case f.is("string") && encodedWording().MatchString(t.description(f)):
			t.reportField(f, declare, "is JSON inside a string, which no schema checks")
		case len(names) == 0:
		case !f.is("array"):
			t.reportField(f, "make its fields arguments of their own: "+terminal.Some(names), "is a nested object")
		default:
			checkFlatElements(t, f)
		}
	}
}

// checkFlatElements lets a list hold flat records, since there is no flatter way to send those.
func checkFlatElements(t *subject, list *field) {
	for _, f := range list.children {
		if f.isFreeForm() || len(f.propertyNames()) > 0 {
			t.reportField(
				f,
				"keep the elements of "+list.name+" flat, or take one element in each call",
				"nests objects within a list of objects",
			)
		}
	}
}
