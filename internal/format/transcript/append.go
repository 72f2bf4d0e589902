package transcript

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Append adds a turn: a request that held those items after its context's, and the response.
// Only what no earlier request had is stored.
func (t *Transcript) Append(context *Context, items []value.Value, response wire.Response) *Turn {
	if t.prefixes == nil {
		t.prefixes = map[longerPrefix]*prefix{}
	}
	turn := Turn{Context: context, Response: response}
	var at *prefix
	for i := range items {
		next := longerPrefix{at, items[i].Text}
		if items[i].Kind != value.Object || next.item == "" {
			next.item = items[i].JSON()
		}
		at = t.prefixes[next]
		if at != nil {
			turn.Base, turn.Keep = at.turn, i+1
		} else {
			at = &prefix{}
			t.prefixes[next] = at
		}
		at.turn = len(t.Turns) + 1
	}
	turn.Add = slices.Clone(items[turn.Keep:])
	t.Turns = append(t.Turns, turn)
	t.isRedacted = false
	return &t.Turns[len(t.Turns)-1]
}

// prefix is how some request's items began, with the latest turn that began so.
type prefix struct{ turn int }

// longerPrefix is a prefix with one more item.
type longerPrefix struct {
	after *prefix
	item  string
}

// Observe appends an exchange that someone else's program made, in a suite of that mode.
func (t *Transcript) Observe(x wire.Exchange, mode string) *Turn {
	shared, items := Split(x.Codec, x.Request)
	context := &Context{
		Protocol: x.Codec.Name(),
		Model:    x.Model,
		Style:    wire.StyleOf(mode, x.Codec, x.Request),
		Stream:   x.Stream,
		Request:  shared,
	}
	return t.Append(context, items, x.Response)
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
	for instructs(conversation.At(system)) {
		system++
	}
	instructions := &value.Value{Kind: value.Array, Kids: conversation.Kids[:system]}
	return request.With(codec.ItemsKey(), instructions), conversation.Kids[system:]
}

func instructs(message *value.Value) bool {
	role := message.Get("role").Str()
	return role == "system" || role == "developer"
}

// Seal ends a recording. It counts the tokens, and notes the secrets that were learnt in making it.
// They stay until it is Redacted, so that it can first be judged as it came.
func (t *Transcript) Seal(secrets *redact.Redactor) {
	t.secrets = t.secrets.And(secrets)
	for i := range t.Turns {
		turn := &t.Turns[i]
		reply := turn.Context.Codec().Decode(turn.Status, turn.Body)
		turn.InputTokens = reply.InputTokens
		turn.OutputTokens = reply.OutputTokens
	}
	t.prefixes = nil
}
