package rules

import (
	"cmp"

	"github.com/callpact/callpact/internal/value"
)

// Result is what a tool claims to have done.
type Result struct {
	Status, Error   string
	Payload         *value.Value
	Partial         bool
	Attempt         int
	ElapsedMS       int
	ContractVersion *value.Value
}

// ResultOf reads a result as a `check` line or a transcript has it. Absent gives nil.
func ResultOf(v *value.Value) *Result {
	if !v.Given() {
		return nil
	}
	return &Result{
		Status: v.Get("status").Str(), Error: errorClass(v.Get("error")), Payload: v.Get("payload"), Partial: v.Get("partial").True(),
		Attempt: max(1, v.Get("attempt").IntOr(1)), ElapsedMS: v.Get("elapsed_ms").IntOr(0), ContractVersion: v.Get("contract_version"),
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
		"status", r.Status, "payload", r.Payload, "error", value.UnlessZero(r.Error), "partial", value.UnlessZero(r.Partial),
		"contract_version", r.ContractVersion, "elapsed_ms", value.UnlessZero(r.ElapsedMS),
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
	payload, err := value.Parse(text)
	if err != nil {
		payload = value.NewString(text)
	}
	result := &Result{Status: "ok", Payload: payload, Attempt: 1}
	if isError {
		result.Status, result.Error = "error", cmp.Or(errorClass(payload.Get("code")), errorClass(payload.Get("error").Get("code")))
	}
	return result
}

func (e *evaluation) echo() {
	for i, target := range e.rule.Targets {
		asked, field := gather(e.Arguments, target.Field), e.rule.Fields[i]
		if !asked.Given() {
			continue
		}
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			c := row[0]
			if asked.Is(value.Array) && !c.value.Is(value.Array) {
				// A list of arguments is answered by the list of what the elements hold.
				c = cell{value: gather(e.root, field), field: field}
			}
			if !c.vacuous && !value.Equal(c.value, asked) {
				e.broken(c.path(), "the result's %s is %s, but the call's %s was %s", c.path(), c.value.Brief(), target.Field, asked.Brief())
			}
		})
	}
}

func (e *evaluation) intent() {
	if !e.applies() {
		return
	}
	for _, field := range e.rule.Fields {
		if meant, asked := gather(e.Intent, field), gather(e.Arguments, field); meant == nil {
			e.unevaluated(field.String(), "there is no intent for %s", field)
		} else if !same(meant, asked) {
			e.broken(field.String(), "the call's %s was %s, but the intent is %s", field, asked.Brief(), meant.Brief())
		}
	}
}
