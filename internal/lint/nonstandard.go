package lint

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

func checkNonstandardSchema(t *subject) {
	repairs := schema.Repairs(t.Parameters)
	if repairs == nil {
		return
	}
	paths := map[int32]string{}
	walk(t.Parameters, func(path string, subschema *value.Value) {
		for _, member := range subschema.Kids {
			paths[member.Offset] = path
		}
		for _, property := range subschema.Get("properties").Members() {
			paths[property.Offset] = join(path, property.Key)
		}
	})
	for _, repair := range repairs {
		path := paths[repair.Offset]
		t.report(
			t.spot(&value.Value{Offset: repair.Offset}),
			path,
			repair.Remedy,
			"%s has %s, which callpact understands, but a validator or a provider may refuse",
			t.label(path),
			repair.Fault,
		)
	}
}
