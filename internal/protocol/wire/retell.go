package wire

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Retelling writes a conversation that another model held, perhaps in another protocol, as the items of a request.
type Retelling struct {
	Codec Codec
	// Setup is that of the request to come.
	Setup Setup
	// Aliases gave the Setup's tools their names.
	Aliases Aliases
	// Told words a result.
	Told  func(result conversation.Event) Outcome
	Items []value.Value

	// tools are those of the calls so far.
	tools []string
}

// ForeignSignature is what Gemini's models take, in any protocol, on a call that they did not make.
// They refuse one without any.
const ForeignSignature = "skip_thought_signature_validator"

// Add appends events. Servers want each call answered at once, so one whose result does not follow it is
// Said to have none, and a result that comes later, or answers no call, comes as the user's words.
func (r *Retelling) Add(events []conversation.Event) {
	for len(events) > 0 {
		end := 1
		for end < len(events) && events[end].Kind != conversation.Assistant {
			end++
		}
		rest := events[:end]
		if events[0].Kind == conversation.Assistant {
			rest = r.addReply(events[0], rest[1:])
			if len(events) == 1 && len(events[0].Calls) == 0 && TrimSpace(events[0].Text) != "" {
				r.add(r.Codec.Message("user", "(go on)")) // only the instructions changed, and servers want the user to end
			}
		}
		for _, e := range rest {
			if e.Kind == conversation.ToolResult {
				tool := cmp.Or(e.Tool, "a tool")
				if e.Call > 0 && e.Call <= len(r.tools) {
					tool = r.tools[e.Call-1]
				}
				e.Text = outcomeNote(&conversation.Call{Tool: tool}, r.Told(e))
			} else if TrimSpace(e.Text) == "" {
				e.Text = "(no text)" // servers refuse an empty message
			}
			r.add(r.Codec.Message("user", e.Text))
		}
		events = events[end:]
	}
}

// Clear forgets what has been told.
func (r *Retelling) Clear() {
	r.Items = nil
	r.tools = nil
}

func (r *Retelling) add(items ...*value.Value) {
	r.Items = append(r.Items, value.NewArray(items...).Kids...)
}

// addReply adds a reply with its results, and returns the other events that follow it.
func (r *Retelling) addReply(e conversation.Event, following []conversation.Event) (rest []conversation.Event) {
	if len(e.Calls) == 0 && TrimSpace(e.Text) == "" {
		return following
	}
	if len(r.Items) == 0 && r.Codec.Traits().UserBegins {
		r.add(r.Codec.Message("user", "(the conversation begins)"))
	}
	first := len(r.tools) + 1
	outcomes := slices.Repeat([]Outcome{{Text: "(no result was recorded)"}}, len(e.Calls))
	for _, next := range following {
		if at := next.Call - first; next.Kind == conversation.ToolResult && at >= 0 && at < len(outcomes) {
			outcomes[at] = r.Told(next)
		} else {
			rest = append(rest, next)
		}
	}
	reply := Reply{Text: e.Text, offers: func(name string) bool {
		return slices.ContainsFunc(r.Setup.Tools, func(tool conversation.Tool) bool { return tool.Name == name })
	}}
	for i, call := range e.Calls {
		call.Tool = r.Aliases.Of(call.Namespace, call.Tool)
		r.tools = append(r.tools, call.Tool)
		reply.Calls = append(reply.Calls, r.foreignCall(call, first+i, i == 0))
		if r.Setup.Style.InText() && isNative(&call) {
			reply.Text = TrimSpace(
				reply.Text + "\n" + value.NewObject("tool", call.Tool, "arguments", cmp.Or(call.Arguments, value.NewObject())).
					JSON(),
			)
		}
	}
	if r.Setup.Style.InText() {
		r.add(ContinueText(r.Codec, reply, outcomes)...)
	} else {
		r.add(r.Codec.Continue(reply, outcomes)...)
	}
	return rest
}

// foreignCall drops all that a call has from its own provider. Ids repeat, are missing, or have a form that
// other servers refuse, so it gets its number in nine letters and digits, which all take.
func (r *Retelling) foreignCall(call conversation.Call, number int, leads bool) conversation.Call {
	plain := conversation.Call{
		ID:        fmt.Sprintf("call%05d", number),
		Tool:      call.Tool,
		Arguments: call.Arguments,
		Fault:     call.Fault,
	}
	r.Codec.Adopt(&plain, r.Setup.Model, leads)
	return plain
}
