package wire

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/conversation"
)

// EndingOf reads a stop reason. Gateways pass one protocol's words on in another, so all share one list.
// A word that it lacks gives otherwise.
func EndingOf(reason string, otherwise conversation.Ending) conversation.Ending {
	word, _, _ := strings.Cut(strings.ToLower(reason), ":")
	switch word {
	case "":
		return ""
	case "stop":
		return conversation.Complete
	case "length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded":
		return conversation.Capped
	case "content_filter",
		"content_filtered",
		"refusal",
		"guardrail_intervened",
		"sensitive",
		"safety",
		"recitation",
		"blocklist",
		"prohibited_content",
		"spii",
		"language",
		"model_armor",
		"image_safety",
		"image_prohibited_content",
		"image_recitation":
		return conversation.Filtered
	case "schema_enforcement_failed", "malformed_response", "malformed_model_output":
		return conversation.Discarded
	case "insufficient_system_resource":
		return conversation.NoCapacity
	case "abort":
		return conversation.Interrupted
	}
	return otherwise
}

// End sets the Ending from the provider's word for it.
func (r *Reply) End(reason string, otherwise conversation.Ending) {
	r.Ending, r.reason = EndingOf(reason, otherwise), reason
}

// Trouble words an ending that was not the model's own, with the provider's reason.
func (r *Reply) Trouble() string { return r.Ending.Trouble() + " (" + Excerpt(r.reason) + ")" }

// isEmptied reports whether the reply was ended before it had a call or any text but reasoning.
func (r *Reply) isEmptied() bool {
	return r.Ending.Trouble() != "" && len(r.Calls) == 0 && TrimSpace(withoutReasoning(r.written)) == ""
}

// noteDropped adds the call that the server's parser swallowed, which shows only in the count of tokens.
func (r *Reply) noteDropped() {
	if !r.Swallowed || len(r.Calls) > 0 {
		return
	}
	r.Ending = conversation.Dropped
	message := fmt.Sprintf("the model wrote %d tokens and none came, so %s; %s",
		r.OutputTokens, r.Ending.Trouble(), r.Ending.Remedy())
	r.Calls = []conversation.Call{{Fault: newFault(conversation.FaultDropped, message)}}
}

// voidCalls fails the calls that the ending leaves unfit to run, however well they read.
func (r *Reply) voidCalls() {
	if r.Ending == conversation.Discarded && len(r.Calls) == 0 {
		r.Calls = []conversation.Call{{Raw: r.Text}}
	}
	for i := range r.Calls {
		switch call := &r.Calls[i]; r.Ending {
		case conversation.Discarded, conversation.Filtered, conversation.NoCapacity:
			r.void(call, conversation.FaultDiscarded)
		case conversation.Capped:
			if i == len(r.Calls)-1 && (r.EndsInCall || call.Fault != nil) {
				r.void(call, conversation.FaultCut)
			}
		}
	}
}

// void keeps the code of a fault that the call has already, since goldens hold it.
func (r *Reply) void(call *conversation.Call, code string) {
	fault := conversation.Fault{Code: code, Message: r.Trouble() + ", so the call must not be run"}
	if call.Fault != nil {
		fault = conversation.Fault{Code: call.Fault.Code, Message: call.Fault.Message + "; " + r.Trouble()}
	}
	fault.Message += "; " + r.Ending.Remedy()
	call.Arguments, call.Fault = nil, &fault
}

// EndsInOpenCall reports whether the last call's text does not show by itself that it is whole:
// its arguments have not begun, or are free-form.
func EndsInOpenCall(calls []conversation.Call) bool {
	if len(calls) == 0 {
		return false
	}
	last := calls[len(calls)-1]
	return TrimSpace(last.Raw) == "" || last.FreeForm
}
