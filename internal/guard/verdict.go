package guard

import (
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// VerdictValue is a call's verdict as a program gets it. The id is only handed back, so it stays whole.
func VerdictValue(exit *redact.Exit, call judge.Call) *value.Value {
	finding := func(f contract.Finding) *value.Value {
		return value.NewObject("clause", f.Clause, "path", f.Path, "message", f.Message, "level", f.Level.String())
	}
	return value.NewObject(
		"id", call.ID,
		"tool", exit.Text(call.Tool),
		"bucket", call.Bucket,
		"valid", value.NewBool(call.MayRun()),
		"findings", exit.Strings(value.Map(call.Findings, finding)),
		"refusal", exit.Text(call.Refusal()),
	)
}
