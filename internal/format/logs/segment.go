package logs

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

type segmentKind uint8

const (
	// other is a span that is about neither a model nor a tool.
	other segmentKind = iota
	// asked is one request to a model.
	asked
	// ran is one run of a tool.
	ran
	// summary is an agent's or a chain's span, whose messages count only where no request has any.
	summary
)

// segment is what every format's record is read into.
type segment struct {
	// wantsJSON says that the request asked for its answer as JSON.
	wantsJSON bool

	kind                segmentKind
	trace, span, parent string
	// start and end are in nanoseconds, and 0 if unknown.
	start, end int64
	// session is the id of the conversation, as the program or the provider knows it.
	session string
	// id is the name that a line gives its conversation.
	id *value.Value

	inputs, outputs []conversation.Event
	reply           conversation.Reply
	// stopReason is the provider's word for how the reply ended.
	stopReason string
	// response is the provider's id for the reply, and follows that of the reply that a stateful request goes on from.
	response, follows string
	// stateful says that the provider keeps the request's history.
	stateful bool

	tool, callID      string
	arguments, result *value.Value

	// parameters are the tool's, in order, where its span lists them.
	parameters []string
	// paused marks a run that stopped to wait for approval.
	paused bool
	// failure is the error that the span ended in.
	failure string

	offset    int
	approvals approvals
	unread    []string
	// glimpses may be calls, and stand where no reader looks.
	glimpses []wire.Glimpse
	// piecemeal says that its messages came as an attribute for each field, so that any may have been dropped.
	piecemeal bool
}

func (s *segment) hasMessages() bool { return len(s.inputs)+len(s.outputs) > 0 }

func (s *segment) overlaps(other *segment) bool { return s.start < other.end && other.start < s.end }

func (s *segment) cannotRead(format string, args ...any) {
	s.unread = append(s.unread, fmt.Sprintf(format, args...))
}

// parsed is decoded for a text that must be JSON if it opens as JSON.
func (s *segment) parsed(v *value.Value) *value.Value {
	v = decoded(v)
	if isMask(v.Str()) {
		s.cannotRead("its content is masked as %s; have the instrumentation record it", v.Brief())
		return nil
	}
	if opensAsJSON(v.Str()) {
		s.cannotRead(
			"the JSON %s is broken or cut short; raise the exporter's limit on the length of a value",
			value.Shorten(v.Text, 60),
		)
		return nil
	}
	return v
}

// shown returns a segment's messages and then its reply.
func (s *segment) shown() []conversation.Event { return slices.Concat(s.inputs, s.outputs) }

func (s *segment) request() conversation.Request {
	return conversation.Request{
		Messages: s.inputs,
		Reply:    s.outputs,
		ReplyID:  s.response,
		After:    s.follows,
		Stateful: s.stateful,
	}
}

func (s *segment) contains(other *segment) bool {
	return s.trace == other.trace && s.start <= other.start && other.start < s.end && other.end <= s.end
}
