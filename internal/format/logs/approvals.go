package logs

import (
	"maps"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// approvals are what people made of calls in Vercel's approval step, which later messages record.
type approvals struct {
	// asked has a call's id by that of the request for approval, and given the answer by the call's.
	asked map[string]string
	given map[string]conversation.Approval
}

func (a *approvals) note(message *value.Value) {
	for _, part := range member(message, "parts", "content").Items() {
		answer, id := part.Get("approval").Get("approved"), part.Get("toolCallId").Str()
		switch part.Get("type").Str() {
		case "tool-approval-request":
			if a.asked == nil {
				a.asked = map[string]string{}
			}
			if !part.Get("isAutomatic").True() { // a program's decision is not the user's
				a.asked[part.Get("approvalId").Str()] = id
			}
		case "tool-approval-response":
			answer, id = part.Get("approved"), a.asked[part.Get("approvalId").Str()]
		}
		if answer.Is(value.Bool) && id != "" && !part.Get("approval").Get("isAutomatic").True() {
			a.give(id, answer.True())
		}
	}
}

func (a *approvals) give(id string, approved bool) {
	if a.given == nil {
		a.given = map[string]conversation.Approval{}
	}
	a.given[id] = conversation.Denied
	if approved {
		a.given[id] = conversation.Approved
	}
}

// apply gives each answer to the first call of its id, since one approval covers one run.
func (a *approvals) apply(events []conversation.Event) {
	open := maps.Clone(a.given)
	for i := 0; i < len(events) && len(open) > 0; i++ {
		for j, call := range events[i].Calls {
			if approval, found := open[call.ID]; found {
				events[i].Calls[j].Approval = approval
				delete(open, call.ID)
			}
		}
	}
}
