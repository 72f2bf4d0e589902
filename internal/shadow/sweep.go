package shadow

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/format/transcript"
)

// Sweep returns the recording with other steps: at the first successful result of each tool, one for each fault.
func (o *Original) Sweep(declared *contract.Contract) *Original {
	swept := &Original{Transcript: o.Transcript, Fingerprint: o.Fingerprint}
	var calls []conversation.Call
	var passed Step
	tried := map[string]bool{}
	for _, step := range o.withLastResults() {
		passed.Before = append(passed.Before, step.Before...)
		passed.Shown = append(passed.Shown, step.Shown...)
		for _, e := range step.Shown {
			calls = append(calls, e.Calls...)
			if e.Kind != conversation.ToolResult || e.Call < 1 || e.Call > len(calls) {
				continue
			}
			call := calls[e.Call-1]
			if tried[call.Tool] || !declared.Read(call.Tool, call.Arguments, &e).Succeeded() {
				continue
			}
			tried[call.Tool] = true
			for _, name := range fault.Results {
				trial := step
				trial.Before, trial.Shown = passed.Before, passed.Shown
				trial.Fault, trial.Call = name, e.Call
				swept.Steps = append(swept.Steps, trial)
				passed = Step{}
			}
		}
	}
	return swept
}

// withLastResults adds a step for the results that the recording ended on, which no model has answered.
func (o *Original) withLastResults() []Step {
	if len(o.Steps) == 0 {
		return nil
	}
	last := o.Steps[len(o.Steps)-1]
	last.Turn += last.Replies
	last.Before = value.Map(o.unanswered, transcript.EventValue).Kids
	last.Shown = o.unanswered
	return append(slices.Clip(o.Steps), last)
}
