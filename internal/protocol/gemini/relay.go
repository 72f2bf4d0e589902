package gemini

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) WithoutCalls(request *value.Value) *value.Value {
	return wire.SetPath(
		request.Without("tool_config"),
		"toolConfig.functionCallingConfig",
		value.NewObject("mode", "NONE"),
	)
}

func (Codec) Unjudgeable(request *value.Value) string {
	if request.Get("tools") == nil {
		return ""
	}
	config := wire.Member(request, "generationConfig", "generation_config")
	return wire.SeveralAnswers(wire.Member(config, "candidateCount", "candidate_count"))
}

func (Codec) NewSplicer() wire.Splicer { return wire.Unchanged{} }
