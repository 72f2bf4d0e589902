package logs

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// isInteractionStep claims the steps of Gemini's Interactions. Its calls differ from those of Responses in their id.
func isInteractionStep(step *value.Value) bool {
	switch step.Get("type").Str() {
	case "user_input", "model_output", "system_input", "function_result", "thought":
		return true
	case "function_call":
		return member(step, "call_id", "callId") == nil
	}
	return step.Get("call_id") != nil && wire.IsCallFree(step)
}
