package guard

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// verdictValue is a call's verdict as the program gets it. The id is only handed back, so it stays whole.
func (s *Server) verdictValue(call judge.Call) *value.Value {
	conceal := func(text string) string { return text }
	if s.hide != nil {
		quoted := []string{call.Raw, call.Arguments.JSON()}
		conceal = func(text string) string { return s.hide.Message(text, quoted...) }
	}
	finding := func(f contract.Finding) *value.Value {
		return value.NewObject("clause", conceal(f.Clause), "path", conceal(f.Path), "message", conceal(f.Message))
	}
	return value.NewObject(
		"id", call.ID,
		"tool", conceal(call.Tool),
		"bucket", call.Bucket,
		"valid", value.NewBool(call.MayRun()),
		"findings", value.Map(call.Findings, finding),
		"refusal", conceal(call.Refusal()),
	)
}
