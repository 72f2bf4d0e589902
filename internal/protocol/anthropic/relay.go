package anthropic

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) WithoutCalls(request *value.Value) *value.Value {
	if request.Get("tools") == nil {
		return request
	}
	return request.With("tool_choice", value.NewObject("type", "none"))
}

func (Codec) NewSplicer() wire.Splicer { return new(splicer) }

// splicer numbers blocks without a gap, which would crash one official client and empty a call's input in the other.
type splicer struct {
	blocks  wire.Blocks
	started bool
}

func (s *splicer) Pass(event *value.Value) *value.Value {
	switch index := event.Get("index").IntOr(0); event.Get("type").Str() {
	case "message_start":
		if s.started {
			return nil
		}
		s.started = true
	case "content_block_start":
		return event.With("index", value.NewInt(s.blocks.Start(index)))
	case "content_block_delta":
		return event.With("index", value.NewInt(s.blocks.At(index)))
	case "content_block_stop":
		return event.With("index", value.NewInt(s.blocks.Stop(index)))
	}
	return event
}

func (s *splicer) Cut() []*value.Value {
	return s.blocks.Cut(func(index int) *value.Value {
		return value.NewObject("type", "content_block_stop", "index", index)
	})
}
