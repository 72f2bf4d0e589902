package converse

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// WithoutCalls can only stop forcing one: the protocol has no choice of none, and wants tools beside a history of calls.
func (Codec) WithoutCalls(request *value.Value) *value.Value {
	return wire.SetPath(request, "toolConfig.toolChoice", nil)
}

func (Codec) NewSplicer() wire.Splicer { return new(splicer) }

type splicer struct {
	blocks  wire.Blocks
	started bool
	// begun are the blocks of the stream at hand. One of text begins with its first delta.
	begun map[int]bool
}

func (s *splicer) Pass(event *value.Value) *value.Value {
	if event.Get("messageStart") != nil {
		if s.started {
			return nil
		}
		s.started = true
	}
	part := partOf(event)
	if part == nil {
		return event
	}
	index := indexOf(part)
	if s.begun == nil {
		s.begun = map[int]bool{}
	}
	if !s.begun[index] {
		s.begun[index] = true
		s.blocks.Start(index)
	}
	if part.Key == "contentBlockStop" {
		s.blocks.Stop(index)
	}
	return wire.SetPath(event, part.Key+".contentBlockIndex", value.NewInt(s.blocks.At(index)))
}

func (s *splicer) Cut() []*value.Value {
	s.begun = nil
	return s.blocks.Cut(stopEvent)
}
