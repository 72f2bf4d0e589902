package schema_test

import (
	"errors"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/dev/differential"
)

func FuzzCompileAndCheck(f *testing.F) {
	for trial := range differential.Trials(2, 200) {
		f.Add(trial.Schema.JSON(), trial.Values[0].JSON())
	}
	f.Add(`{"type":"ARRAY","nullable":true,"minItems":"1","items":{"pattern":"^(?!a)[\\w-.]\\u{61}{1,2}(b)\\1"}}`, `["xabb"]`)
	f.Fuzz(func(t *testing.T, schemaText, valueText string) {
		doc, docErr := value.ParseLenient(schemaText)
		v, valueErr := value.Parse(valueText)
		if docErr != nil || valueErr != nil {
			return
		}
		schema.Walk(doc, func(string, *value.Value) {})
		s, err := schema.Compile(doc, schema.Options{Formats: true})
		if err != nil {
			if cause, ok := errors.AsType[*schema.Error](err); !ok || cause.Message == "" || int(cause.Offset) >= len(schemaText) {
				t.Fatalf("got the error %#v", err)
			}
			return
		}
		s.Lookup(v.Keys())
		if result, reason := s.CheckExplained(v); result.Disagreement || reason == schema.Crashed {
			t.Fatalf("got %+v %s", result, reason)
		}
	})
}
