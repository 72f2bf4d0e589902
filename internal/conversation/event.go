// Package conversation is the core type: what was said, called and answered, in true order, whatever
// protocol or file it came in. A conversation is derived from those bytes, and never stored in their place.
package conversation

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// Kind is what an event is.
type Kind uint8

// The kinds of event.
const (
	System Kind = iota
	User
	// Assistant is one reply of a model. Its calls were made at once, so none sees another.
	Assistant
	// ToolResult is what came of one call.
	ToolResult
)

// Event is one thing that happened.
type Event struct {
	Kind Kind
	// Relayed marks a user or system message that a model wrote. See IsRelayed.
	Relayed bool
	// History marks a reply that is known only because the model was shown it. Rules see its calls,
	// but they are not judged, and it takes no turn.
	History bool
	// IsError is the protocol's own flag on a result.
	IsError bool
	// Unflagged marks a Result whose giver may have missed a failure, so that it goes by its looks, as Text does.
	Unflagged bool

	// Turn is the reply, counted from 1, that the event is or that it came before. Add sets it.
	Turn int
	// Text is a message's prose, or what a tool said.
	Text string

	// Calls are an assistant's.
	Calls []Call
	// Unmade is a call that a logged message has only in its text. It is none of Calls, which are the log's own.
	Unmade *Call
	// UserTurn is the turn of a case's user, counted from 0, that a reply belongs to. MarkTurns sets it.
	UserTurn int
	// Reply says more of an assistant's message. It may be nil.
	Reply *Reply

	// Call is the call that a result answers, counted from 1 over the conversation. Where it is 0, Add
	// looks for that by CallID and Tool, and leaves it 0 if there is none.
	Call         int
	CallID, Tool string
	// Result is nil where only Text and IsError are known.
	Result *Result
}

// Reply is what is known of a reply beside its words and calls.
type Reply struct {
	Model string
	// Offered are the request's tools. Without any, the suite's stand in.
	Offered []Tool
	// Strict says that the provider enforced the schemas, and so gave null for an argument that was left out.
	Strict bool
	// Format is set where the answer was asked for under a schema, which it holds unless that is the suite's.
	Format *Tool
	// Final, where it is set, is the text without reasoning or a mode's wrapping.
	Final  string
	Ending Ending
	// Shadows are the replies of another run that this one stands in for, if any.
	Shadows Turns
	// Unread says what could not be read of it. Such a reply gets no verdict.
	Unread string
	// Error is the provider's message, where it gave no answer.
	Error                                string
	InputTokens, OutputTokens, ElapsedMS int
}

// Offers reports whether the request had a tool of that name.
func (r *Reply) Offers(name string) bool {
	return slices.ContainsFunc(r.Offered, func(tool Tool) bool { return tool.Name == name })
}

// Tool is a tool as a request offers it. Nil Parameters admit anything.
type Tool struct {
	Name, Description string
	Parameters        *value.Value
	// Strict is Reply.Strict for this tool alone.
	Strict bool
	// Namespace is the group that it is offered in, if any. Rules go by the Name alone.
	Namespace string
	// Withdrawn marks one that a later message took back or replaced. It holds only for the calls with the ids in Past.
	Withdrawn bool
	Past      []string
}

// Call is one call that a model made or tried. It has either Arguments or a Fault, and with a
// Fault its Tool may be unknown.
type Call struct {
	ID, Tool string
	// Namespace is that of the tool, where the call names one.
	Namespace string
	// Raw is the text of the arguments as it was written.
	Raw       string
	Arguments *value.Value
	Fault     *Fault
	// FreeForm marks a call whose input was a text, which Arguments hold as `input`.
	FreeForm bool
	Approval Approval
	// Replaced marks a call that ran with other arguments. It is judged, while what ran is the history.
	Replaced bool
	// Source is the call's entry in the response, which may carry a signature. It may be nil.
	Source *value.Value
}

// Approval is what a person made of a call in a framework's own step for that.
type Approval uint8

// The approvals.
const (
	Unasked Approval = iota
	Approved
	Denied
)

// Fault says why a call cannot be read.
type Fault struct {
	// Code is one of the constants below, or a value.SyntaxError's. Goldens hold it, so it is stable.
	Code    string
	Message string
}

const (
	// FaultNotObject is for arguments that are JSON of another kind.
	FaultNotObject = "not_object"
	// FaultInText is for a call that was left in the text of a native reply.
	FaultInText = "in_text"
	// FaultMissing is for a call that was announced and did not come, or that lacks a part.
	FaultMissing = "missing"
	// FaultReported is for a bad call that only the server saw.
	FaultReported = "reported"
	// FaultCut is for a call that the token cap fell in.
	FaultCut = "cut"
	// FaultDiscarded is for a call in a reply that the provider withdrew.
	FaultDiscarded = "discarded"
	// FaultDropped is for a call that the server left out without a word.
	FaultDropped = "dropped"
	// FaultNoCallObject is for a prompted reply that holds no call.
	FaultNoCallObject = "no_call_object"
)
