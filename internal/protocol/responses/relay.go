package responses

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) WithoutCalls(request *value.Value) *value.Value {
	return request.With("tool_choice", value.NewString("none"))
}

func (Codec) Unjudgeable(request *value.Value) string { return wire.Background(request) }

func (Codec) NewSplicer() wire.Splicer { return new(splicer) }

// splicer also puts the earlier streams' messages into the closing event, from which clients take the result.
// It leaves their reasoning out, since servers refuse that without the call that it led to.
type splicer struct {
	items          wire.Blocks
	started, isCut bool
	sent           int
	// id is the first stream's. Python's client raises if a later event has another.
	id *value.Value
	// earlier are the messages of the streams that were cut, and messages those of the one at hand.
	earlier, messages []value.Value
}

func (s *splicer) Pass(event *value.Value) *value.Value {
	index := event.Get("output_index").IntOr(0)
	switch event.Get("type").Str() {
	case "response.created", "response.queued", "response.in_progress":
		if s.started && s.isCut {
			return nil
		}
		s.started, s.isCut = true, false
	case "response.output_item.added":
		s.items.Start(index)
	case "response.output_item.done":
		if item := event.Get("item"); item.Get("type").Str() == "message" {
			s.messages = append(s.messages, *item)
		}
	}
	if event.Get("output_index") != nil {
		event = event.With("output_index", value.NewInt(s.items.At(index)))
	}
	if id := event.Get("response").Get("id"); id != nil {
		s.id = cmp.Or(s.id, id)
		event = wire.SetPath(event, "response.id", s.id)
	}
	if completes(event) {
		output := slices.Concat(s.earlier, event.Get("response").Get("output").Items())
		event = wire.SetPath(event, "response.output", &value.Value{Kind: value.Array, Kids: output})
	}
	s.sent++
	return event.With("sequence_number", value.NewInt(s.sent-1))
}

func (s *splicer) Cut() []*value.Value {
	s.earlier = append(s.earlier, s.messages...)
	s.messages = nil
	s.isCut = true
	s.items.Cut(func(int) *value.Value { return nil }) // the closing event settles every item
	return nil
}
