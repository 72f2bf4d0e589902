package wire

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Echo is a call as it goes back to the server, with its outcome.
type Echo struct {
	Outcome
	ID, Tool  string
	Arguments *value.Value // {} if they cannot be read, which many servers would refuse
	Call      *conversation.Call
}

// GivenID returns the ID only if the call came with one, for servers that match results by their order.
func (e *Echo) GivenID() *value.Value {
	if e.Call.ID == "" {
		return nil
	}
	return value.NewString(e.ID)
}

// ArgumentText returns the arguments as the model wrote them, if they can go back that way.
func (e *Echo) ArgumentText() string {
	if e.Call.Fault == nil && strings.HasPrefix(SkipSpace(e.Call.Raw), "{") {
		return e.Call.Raw
	}
	return e.Arguments.JSON()
}

// ContinueNative splits a reply's calls into those that the protocol can carry, which write turns
// into items, and the rest, whose outcomes follow as a user message.
func ContinueNative(c Codec, r Reply, outcomes []Outcome, write func([]Echo) []*value.Value) []*value.Value {
	var echoes []Echo
	var notes []string
	taken, salt := map[string]bool{"": true}, value.Hash(r.body)
	for i := range r.Calls {
		call := &r.Calls[i]
		if !isNative(call) {
			notes = append(notes, outcomeNote(call, outcomeAt(outcomes, i)))
			continue
		}
		e := Echo{
			Outcome:   outcomeAt(outcomes, i),
			ID:        call.ID,
			Tool:      call.Tool,
			Arguments: cmp.Or(call.Arguments, value.NewObject()),
			Call:      call,
		}
		if taken[e.ID] {
			// Nine letters and digits is the one form of id that every server takes, Mistral's too.
			e.ID = "c" + value.Hash(salt + strconv.Itoa(i) + call.Tool + call.Raw)[:8]
		}
		if r.offers != nil && !r.offers(call.Tool) { // servers refuse some characters in a name
			e.Tool = strings.Map(nameRune, e.Tool)
		}
		taken[e.ID] = true
		echoes = append(echoes, e)
	}
	if echoes == nil {
		return ContinueText(c, r, outcomes)
	}
	items := write(echoes)
	if notes != nil {
		items = append(items, c.Message("user", strings.Join(notes, "\n")))
	}
	return items
}

// ContinueText is Continue for the styles Text and SchemaText: the reply as the assistant's
// message, then the outcomes of its calls as the user's.
func ContinueText(c Codec, r Reply, outcomes []Outcome) []*value.Value {
	said := r.Text
	if TrimSpace(said) == "" && r.isReported() {
		said = r.Calls[0].Raw
	}
	if TrimSpace(said) == "" {
		said = "(no reply)" // servers refuse an empty message, and some chat templates two in a row from the user
	}
	items := []*value.Value{c.Message("assistant", said)}
	if len(r.Calls) == 0 {
		return items
	}
	notes := make([]string, len(r.Calls))
	for i := range r.Calls {
		notes[i] = outcomeNote(&r.Calls[i], outcomeAt(outcomes, i))
	}
	return append(items, c.Message("user", strings.Join(notes, "\n")))
}

func outcomeAt(outcomes []Outcome, i int) Outcome {
	if i < len(outcomes) {
		return outcomes[i]
	}
	return Outcome{Text: "the call was not run", IsError: true}
}

func outcomeNote(call *conversation.Call, outcome Outcome) string {
	switch {
	case call.Tool == "":
		return "Error: " + outcome.Text
	case outcome.IsError:
		return "Error from " + call.Tool + ": " + outcome.Text
	}
	return "Result of " + call.Tool + ": " + outcome.Text
}

// isNative reports whether the call can be echoed and answered in the protocol's own form.
func isNative(c *conversation.Call) bool {
	return c.Tool != "" &&
		(c.Fault == nil || c.Fault.Code != conversation.FaultInText && c.Fault.Code != conversation.FaultReported)
}

func nameRune(r rune) rune {
	if isNameRune(r) {
		return r
	}
	return '_'
}

// EchoTurn rewrites the pieces of a turn in their order, which signatures depend on. A call's
// piece gives way to its echo, and any other to what keep returns for it. A reply that no server
// sent has no pieces, so its text and calls are simply listed.
func EchoTurn(
	r Reply,
	echoes []Echo,
	text *value.Value,
	write func(*Echo) *value.Value,
	keep func(*value.Value) *value.Value,
) []*value.Value {
	var pieces []*value.Value
	if r.Turn == nil && TrimSpace(r.Text) != "" {
		pieces = append(pieces, text)
	}
	for i := range r.Turn {
		if piece := &r.Turn[i]; len(echoes) > 0 && echoes[0].Call.Source == piece {
			pieces = append(pieces, write(&echoes[0]))
			echoes = echoes[1:]
		} else if kept := keep(piece); kept != nil {
			pieces = append(pieces, kept)
		}
	}
	for i := range echoes {
		pieces = append(pieces, write(&echoes[i]))
	}
	return pieces
}
