package contract

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/callpact/callpact/internal/base/slab"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/conversation"
)

// History is a conversation so far. Rules index it as it grows, so that a call costs the same late
// in a conversation as early. An index is made when a rule first asks for it.
type History struct {
	calls []*Earlier
	// answered are the calls that have a result, in the order in which those came.
	answered []*Earlier
	messages []*message
	// lastUser is the latest user message, and asked the latest reply, if that had prose.
	lastUser, asked       *message
	user, system, results corpus
	indexes               indexes
	room                  slab.Slab[message]
}

// Earlier is a call in a History. Its Result is nil until one has come.
type Earlier struct {
	Tool      string
	Arguments *value.Value
	Result    *conversation.Result
	// Turn is 0 for a call that is only history.
	Turn int
	// Invalid marks a call that was judged and is not valid. Unless a result says otherwise, it was refused.
	Invalid bool
	// Doubtful marks a failure that may have had its effect all the same, such as a time-out.
	Doubtful bool

	// number is its place among the calls, and turnStart that of its turn's first. position is its place among the
	// answered.
	number, turnStart, position int
	asked, closed, data         expr.Converted
}

// Failed reports whether the call is known to have had no effect.
func (e *Earlier) Failed() bool {
	if e.Result == nil {
		return e.Invalid
	}
	return !e.Result.Succeeded() && !e.Doubtful
}

func (e *Earlier) evidence() evidence { return evidence{e.Tool, e.Turn} }

// evidence is where in a conversation something stood. Its turn is 0 if that is not known.
type evidence struct {
	source string
	turn   int
}

func (e evidence) String() string {
	return "(" + strings.TrimPrefix(e.source+", "+e.when(), ", ") + ")"
}

func (e evidence) when() string {
	if e.turn == 0 {
		return "earlier"
	}
	return fmt.Sprintf("turn %d", e.turn)
}

type message struct {
	role, text string
	// turn is the reply that it is or came before, and calls counts those before it.
	turn, calls int
	// answers is the assistant's prose that a user message follows, if any.
	answers *message
	// assents holds what each `confirmed` pattern made of it.
	assents map[*regexp.Regexp]bool
	entry   expr.Converted
}

// Emptied returns a history with nothing in it, which has this one's room. Nothing of this one may be used after that.
func (h *History) Emptied() History {
	clear(h.indexes)
	return History{
		calls:    slab.Emptied(h.calls),
		answered: slab.Emptied(h.answered),
		messages: slab.Emptied(h.messages),
		user:     corpus{sources: slab.Emptied(h.user.sources)},
		system:   corpus{sources: slab.Emptied(h.system.sources)},
		results:  corpus{sources: slab.Emptied(h.results.sources)},
		indexes:  h.indexes,
		room:     h.room.Emptied(),
	}
}

// Say adds a system or user message, or the prose of a reply, which may be empty.
func (h *History) Say(kind conversation.Kind, text string, turn int) {
	if kind == conversation.Assistant && strings.TrimSpace(text) == "" {
		h.asked = nil
		return
	}
	m := h.room.New(message{text: text, turn: turn, calls: len(h.calls)})
	switch kind {
	case conversation.System:
		m.role = "system"
		h.system.sources = append(h.system.sources, saying{text: text, turn: turn})
	case conversation.User:
		m.role = "user"
		h.user.sources = append(h.user.sources, saying{text: text, turn: turn})
		m.answers = h.asked
		h.lastUser = m
	default:
		m.role, h.asked = "assistant", m
	}
	h.messages = append(h.messages, m)
}

// Relay adds a model's words that came under another role. They are no source, and neither ask nor assent.
func (h *History) Relay(text string, turn int) {
	h.messages = append(h.messages, &message{role: "assistant", text: text, turn: turn, calls: len(h.calls)})
}

// Show adds a successful result whose call is not known. The model saw it, so values may come from it.
func (h *History) Show(tool string, result *conversation.Result) {
	call := &Earlier{Tool: cmp.Or(tool, "a result"), Result: result}
	h.results.sources = append(h.results.sources, saying{call: call})
}

// Add adds the calls of one turn.
func (h *History) Add(calls ...*Earlier) {
	start := len(h.calls)
	for i, call := range calls {
		call.number, call.turnStart = start+i, start
	}
	h.calls = append(h.calls, calls...)
}

// Answer gives a call its result.
func (h *History) Answer(call *Earlier, result *conversation.Result) {
	call.Result, call.position, h.answered = result, len(h.answered), append(h.answered, call)
	if !result.Succeeded() {
		return
	}
	h.results.sources = append(h.results.sources, saying{call: call})
}

// Moment is a History as it stood once. A call's result is judged at the moment of the call.
type Moment struct {
	history  *History
	lastUser *message
	// These count what each of the History's lists held.
	calls, answered, messages int
	user, system, results     int
}

// Now returns the present moment.
func (h *History) Now() Moment {
	return Moment{
		history:  h,
		lastUser: h.lastUser,
		calls:    len(h.calls),
		answered: len(h.answered),
		messages: len(h.messages),
		user:     len(h.user.sources),
		system:   len(h.system.sources),
		results:  len(h.results.sources),
	}
}

func (m Moment) earlierCalls() []*Earlier {
	if m.history == nil {
		return nil
	}
	return m.history.calls[:m.calls]
}

func (m Moment) earlierMessages() []*message {
	if m.history == nil {
		return nil
	}
	return m.history.messages[:m.messages]
}

// The sources of a value, other than a tool.
const (
	UserSource   = "$user"
	SystemSource = "$system"
)

// excerpt returns what UserSource or SystemSource had said, or else all tools.
func (m Moment) excerpt(source string) excerpt {
	switch {
	case m.history == nil:
		return excerpt{}
	case source == UserSource:
		return m.history.user.upTo(m.user)
	case source == SystemSource:
		return m.history.system.upTo(m.system)
	}
	return m.history.results.upTo(m.results)
}

// knows reports whether a call, which may be nil, had its result by then.
func (m Moment) knows(call *Earlier) bool {
	return call != nil && call.Result != nil && call.position < m.answered
}

// entry returns an earlier call as an assert sees it.
func (m Moment) entry(call *Earlier) *expr.Converted {
	entry, result := &call.closed, call.Result
	if !m.knows(call) {
		entry, result = &call.asked, nil
	}
	if entry.JSON == nil {
		entry.JSON = value.NewObject("tool", call.Tool, "arguments", call.Arguments, "result", result.Value())
	}
	return entry
}

// Turn is the reply that a call came in.
type Turn struct {
	Number int
	// Calls are all of its calls, of which one that cannot be read has no Arguments.
	Calls []*Earlier
	Text  string

	valid   []*Earlier
	indexes indexes
	// first is room for the start of valid.
	first [1]*Earlier
}

// Admit notes that one of the turn's calls is valid, so that it counts against the limits of those after it.
func (t *Turn) Admit(call *Earlier) {
	if t.valid == nil {
		t.valid = t.first[:0]
	}
	t.valid = append(t.valid, call)
}
