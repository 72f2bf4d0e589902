// Package fault makes things go wrong on purpose: a tool's result, a service or the provider.
// It strikes in the same way in a recording and in its replay.
package fault

import (
	"cmp"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// The results that a tool's fault can name. Any other value is the result itself.
const (
	Error   = "error"
	Timeout = "timeout"
	Empty   = "empty"
)

// Results are the named ones, in the order of reports.
var Results = []string{Error, Timeout, Empty}

// The ways in which a provider fails without a status.
const (
	Cut       = "cut"
	Malformed = "malformed"
)

// Fault is one entry of a case's `faults`. It has a Tool, a Service or a Model.
type Fault struct {
	Tool   string
	Result *value.Value

	Service string
	// Model is Cut, Malformed, or the digits of Status.
	Model  string
	Status int

	// Turn is the reply, counted from 1, that it waits for. Times is how often it strikes.
	Turn, Times int
}

// List reads faults that a suite has checked, or that a transcript has kept.
func List(entries *value.Value) (faults []Fault) {
	for _, entry := range entries.Items() {
		f := Fault{
			Tool:    entry.Get("tool").Str(),
			Result:  entry.Get("result"),
			Service: entry.Get("service").Str(),
			Status:  entry.Get("status").IntOr(0),
			Turn:    entry.Get("turn").IntOr(1),
			Times:   entry.Get("times").IntOr(1),
		}
		if model := entry.Get("model"); model.Given() {
			f.Model = model.Text
			f.Status, _ = strconv.Atoi(model.Text) // a word leaves it 0
		}
		faults = append(faults, f)
	}
	return faults
}

// Target names what the fault strikes.
func (f Fault) Target() string { return cmp.Or(f.Tool, f.Service, "model") }

// Outcome returns what a model is told in the place of a tool's result.
// The errors read as such in protocols that have no flag for one.
func Outcome(result *value.Value) wire.Outcome {
	switch result.Str() {
	case Error:
		return wire.Outcome{Text: `{"code":"error","error":"The tool failed."}`, IsError: true}
	case Timeout:
		return wire.Outcome{Text: `{"code":"timeout","error":"The call timed out."}`, IsError: true}
	case Empty:
		return wire.Outcome{Text: "{}"}
	}
	if result.Is(value.String) {
		return wire.Outcome{Text: result.Text}
	}
	return wire.Outcome{Text: result.JSON()}
}

// ResultOf returns the same as a contract reads it.
func ResultOf(result *value.Value) *conversation.Result {
	told := Outcome(result)
	return conversation.ResultOfAgent(told.Text, told.IsError)
}
