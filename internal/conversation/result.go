package conversation

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

// Result is what a tool claims to have done.
type Result struct {
	Status, Error   string
	Payload         *value.Value
	Partial         bool
	Attempt         int
	ElapsedMS       int
	ContractVersion *value.Value
	// literal is what the payload's text says, if that is a Python literal or YAML.
	literal *value.Value
}

// Data returns the payload or, where that is the text of a Python literal or of YAML, what that says.
func (r *Result) Data() *value.Value {
	if r == nil {
		return nil
	}
	return cmp.Or(r.literal, r.Payload)
}

// ResultOf reads a result as a `check` line or a transcript has it. Absent gives nil.
func ResultOf(v *value.Value) *Result {
	if !v.Given() {
		return nil
	}
	return &Result{
		Status: v.Get("status").
			Str(),
		Error:   errorClass(v.Get("error")),
		Payload: v.Get("payload"),
		Partial: v.Get("partial").True(),
		Attempt: max(
			1,
			v.Get("attempt").IntOr(1),
		),
		ElapsedMS:       v.Get("elapsed_ms").IntOr(0),
		ContractVersion: v.Get("contract_version"),
		literal:         printedData(v.Get("payload").Str()),
	}
}

func errorClass(v *value.Value) string {
	switch {
	case v.Is(value.Object):
		return cmp.Or(errorClass(v.Get("code")), "error")
	case v.Is(value.String), v.Is(value.Number):
		return v.Text
	case v.True(), len(v.Items()) > 0:
		return "error"
	}
	return ""
}

// Value is the reverse of ResultOf.
func (r *Result) Value() *value.Value {
	if r == nil {
		return nil
	}
	v := value.NewObject(
		"status", r.Status,
		"payload", r.Payload,
		"error", value.UnlessZero(r.Error),
		"partial", value.UnlessZero(r.Partial),
		"contract_version", r.ContractVersion,
		"elapsed_ms", value.UnlessZero(r.ElapsedMS),
	)
	if r.Attempt > 1 {
		return v.With("attempt", value.NewInt(r.Attempt))
	}
	return v
}

// Succeeded reports whether the status is ok and there is no error, whatever the disposition.
func (r *Result) Succeeded() bool { return r != nil && r.Status == "ok" && r.Error == "" }

// ResultOfText reads what a tool said in words or JSON, as MCP servers and agents give it.
func ResultOfText(text string, isError bool) *Result {
	payload := value.TryParse(text)
	if payload == nil {
		payload = value.NewString(text)
	}
	result := &Result{Status: "ok", Payload: payload, Attempt: 1, literal: printedData(payload.Str())}
	if isError {
		result.Status, result.Error = "error", codeOf(payload)
	}
	return result
}
