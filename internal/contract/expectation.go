package contract

import (
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// Expectation is what a case's conversation, or one of its user's turns, should come to.
type Expectation struct {
	// Tools is nil where any calls will do, and empty where there must be none.
	Tools []string
	// Never are names or globs.
	Never []string
	// Order is exact, subsequence or any.
	Order string
	// Arguments and Output are keyed by tool.
	Arguments, Output *value.Value
	// Answer is wanted of the last reply.
	Answer *value.Value
	// The thresholds are absent where they do not apply.
	MaxCalls, MaxTokens, MaxSeconds *value.Value
	// Turns go with the user's turns, and have nil for one that expects nothing.
	Turns []*Expectation

	Meaning *value.Value
	Spot    source.Spot
}

// All returns the expectation, which may be nil, and those of its turns.
func (e *Expectation) All() []*Expectation {
	if e == nil {
		return nil
	}
	return slices.DeleteFunc(append([]*Expectation{e}, e.Turns...), func(each *Expectation) bool { return each == nil })
}
