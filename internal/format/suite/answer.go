package suite

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// readAnswer reads the contract on structured answers. An empty one only has their values pinned.
func (r *reader) readAnswer(v *value.Value) {
	if v == nil || v.Given() && !r.section(v, "answer") {
		return
	}
	answer := &contract.Tool{
		Name:       contract.AnswerName,
		Parameters: r.Mapping(v.Get("schema")),
		Spot:       r.Spot(v),
		Entry:      r.Spot(v),
		SchemaFile: r.File,
	}
	answer.Schema = r.compile(answer.Parameters, r.File)
	answer.Rules, r.suite.Answer = r.AnswerRules(answer, v.Get("rules")), answer
}
