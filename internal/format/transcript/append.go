package transcript

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Append adds a turn: a request that held those items after its context's, and the response.
// Only what no earlier request had is stored.
func (t *Transcript) Append(context *Context, items []value.Value, response wire.Response) *Turn {
	turn, at := Turn{Context: context, Response: response}, (*prefix)(nil)
	if t.prefixes == nil {
		t.prefixes = map[step]*prefix{}
	}
	for i := range items {
		next := step{at, items[i].Text}
		if items[i].Kind != value.Object || next.item == "" {
			next.item = items[i].JSON()
		}
		if at = t.prefixes[next]; at != nil {
			turn.Base, turn.Keep = at.turn, i+1
		} else {
			at = &prefix{}
			t.prefixes[next] = at
		}
		at.turn = len(t.Turns) + 1
	}
	turn.Add = slices.Clone(items[turn.Keep:])
	t.Turns = append(t.Turns, turn)
	return &t.Turns[len(t.Turns)-1]
}

// prefix is how some request's items began, with the latest turn that began so.
type prefix struct{ turn int }

type step struct {
	after *prefix
	item  string
}

// Observe appends an exchange that someone else's program made, in a suite of that mode.
func (t *Transcript) Observe(x wire.Exchange, mode string) *Turn {
	shared, items := Split(x.Codec, x.Request)
	return t.Append(&Context{Protocol: x.Codec.Name(), Model: x.Model, Style: protocol.StyleOf(mode, x.Codec, x.Request), Stream: x.Stream, Request: shared}, items, x.Response)
}

// Split parts someone else's request into what a context holds and the conversation's own items.
func Split(codec wire.Codec, request *value.Value) (shared *value.Value, items []value.Value) {
	conversation := request.Get(codec.ItemsKey())
	if !conversation.Given() {
		return request, nil
	}
	if conversation.Kind != value.Array {
		// Some protocols take one bare item. A null in the context marks its place.
		return request.With(codec.ItemsKey(), value.NewNull()), []value.Value{*conversation}
	}
	system := 0
	for role := conversation.At(0).Get("role").Str(); role == "system" || role == "developer"; role = conversation.At(system).Get("role").Str() {
		system++
	}
	return request.With(codec.ItemsKey(), &value.Value{Kind: value.Array, Kids: conversation.Kids[:system]}), conversation.Kids[system:]
}

// Seal makes a transcript ready to be stored: it takes out secrets, counts tokens and names the contexts.
func (t *Transcript) Seal(hide *redact.Redactor) {
	hide = hide.With(t.credentials())
	t.redact(hide)
	sealed := map[*Context]*Context{}
	for i := range t.Turns {
		turn := &t.Turns[i]
		if sealed[turn.Context] == nil {
			sealed[turn.Context] = turn.Context.Sealed(hide)
		}
		turn.Context = sealed[turn.Context]
		reply := turn.Context.Codec().Decode(turn.Status, turn.Body)
		turn.InputTokens, turn.OutputTokens = reply.InputTokens, reply.OutputTokens
	}
	t.prefixes = nil
}
