package chat

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) WithoutCalls(request *value.Value) *value.Value {
	if request.Get("functions") != nil {
		return request.With("function_call", value.NewString("none"))
	}
	if request.Get("tools") == nil {
		return request
	}
	return request.With("tool_choice", value.NewString("none"))
}

func (Codec) Unjudgeable(request *value.Value) string {
	if wire.Member(request, "tools", "functions") == nil {
		return ""
	}
	return wire.SeveralAnswers(request.Get("n"))
}

func (Codec) NewSplicer() wire.Splicer { return new(splicer) }

// splicer keeps one id, and sends the role once: clients join the pieces of every text, that one too.
type splicer struct {
	id               *value.Value
	hasRole, hasText bool
	// owesBreak says that the next text follows that of another stream.
	owesBreak bool
}

func (s *splicer) Pass(chunk *value.Value) *value.Value {
	if s.id.Str() == "" {
		s.id = chunk.Get("id")
	} else if chunk.Get("id").Str() != s.id.Text {
		chunk = chunk.With("id", s.id)
	}
	choice := chunk.Get("choices").At(0)
	delta := choice.Get("delta")
	if delta.Get("role").Given() && s.hasRole {
		delta = delta.Without("role")
	}
	s.hasRole = s.hasRole || delta.Get("role").Given()
	if text := delta.Get("content").Str(); text != "" {
		if s.owesBreak {
			delta = delta.With("content", value.NewString("\n\n"+text))
		}
		s.hasText, s.owesBreak = true, false
	}
	if delta == choice.Get("delta") {
		return chunk
	}
	return chunk.With("choices", value.NewArray(choice.With("delta", delta)))
}

func (s *splicer) Cut() []*value.Value {
	s.owesBreak = s.hasText
	return nil
}
