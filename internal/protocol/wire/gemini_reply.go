package wire

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

func (gemini) Decode(status int, body string) Reply { return decode(status, body, readGemini) }

// functionCallIn returns a part's call for the client. The server runs toolCall and executableCode itself.
func functionCallIn(part *value.Value) *value.Value {
	return member(part, "functionCall", "function_call")
}

func readGemini(f frames) Reply {
	var parts []value.Value
	var usage, last *value.Value
	known := false
	for i := range f.objects {
		chunk := &f.objects[i]
		if reason := member(member(chunk, "promptFeedback", "prompt_feedback"), "blockReason", "block_reason"); reason != nil {
			return Reply{Error: "the prompt was blocked: " + excerpt(argumentText(reason)), Blocked: true}
		}
		usage = cmp.Or(member(chunk, "usageMetadata", "usage_metadata"), usage)
		known = known || usage != nil || chunk.Get("candidates") != nil
		if candidate := chunk.Get("candidates").At(0); candidate.Get("index").IntOr(0) == 0 {
			parts = append(parts, listOf(candidate.Get("content").Get("parts"))...)
			if finishReason(candidate) != "" {
				last = candidate
			}
		}
	}
	switch {
	case !known:
		return foreign(gemini{}, f)
	case f.streamed && last == nil:
		return cutOff()
	}
	reply := readParts(parts)
	if reason := finishReason(last); reply.Calls == nil && mentions(reason, badCallReports) {
		reply.Calls = reportedCall(cmp.Or(member(last, "finishMessage", "finish_message").Str(), reason), "")
	} else {
		reply.endAsGemini(reason)
	}
	count := func(keys ...string) int { return member(usage, keys...).IntOr(0) }
	reply.InputTokens = count("promptTokenCount", "prompt_token_count")
	reply.OutputTokens = count("candidatesTokenCount", "candidates_token_count") + count("thoughtsTokenCount", "thoughts_token_count")
	return reply
}

func finishReason(candidate *value.Value) string {
	reason := argumentText(member(candidate, "finishReason", "finish_reason"))
	if reason == "FINISH_REASON_UNSPECIFIED" {
		return ""
	}
	return reason
}

func readParts(parts []value.Value) Reply {
	// Calls point into the turn, so it must never move.
	reply := Reply{Text: partsText(parts), turn: make([]value.Value, 0, len(parts))}
	for i := 0; i < len(parts); i++ {
		function := functionCallIn(&parts[i])
		if function.Is(value.Object) && len(function.Kids) == 0 {
			continue // the end mark of a call that had already ended
		}
		if reply.turn = append(reply.turn, parts[i]); function == nil {
			continue
		}
		source := &reply.turn[len(reply.turn)-1]
		call := nativeCall(function.Get("id").Str(), function.Get("name").Str(), argumentsIn(function, "args"))
		if willContinue(function) || partialArgs(function) != nil {
			var pieces int
			call, pieces = piecewiseCall(call, parts[i:])
			if signature := lastMember(parts[i:i+pieces], "thoughtSignature"); signature != nil {
				*source = *source.With("thoughtSignature", signature)
			}
			i += pieces - 1
		}
		call.Source = source
		reply.Calls = append(reply.Calls, call)
	}
	return reply
}
