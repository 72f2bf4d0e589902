package interactions

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) WithoutCalls(request *value.Value) *value.Value {
	return wire.SetPath(request, "generation_config.tool_choice", value.NewString("none"))
}

func (Codec) Unjudgeable(request *value.Value) string { return wire.Background(request) }

func (Codec) NewSplicer() wire.Splicer { return new(splicer) }

type splicer struct {
	steps   wire.Blocks
	started bool
}

func (s *splicer) Pass(event *value.Value) *value.Value {
	switch index := event.Get("index").IntOr(0); event.Get("event_type").Str() {
	case "interaction.created":
		if s.started {
			return nil
		}
		s.started = true
	case "step.start":
		return event.With("index", value.NewInt(s.steps.Start(index)))
	case "step.delta":
		return event.With("index", value.NewInt(s.steps.At(index)))
	case "step.stop":
		return event.With("index", value.NewInt(s.steps.Stop(index)))
	}
	return event
}

func (s *splicer) Cut() []*value.Value {
	return s.steps.Cut(func(index int) *value.Value {
		return value.NewObject("event_type", "step.stop", "index", index)
	})
}
