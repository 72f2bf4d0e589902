package gemini

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// functionCallIn returns a part's call for the client. The server runs toolCall and executableCode itself.
func functionCallIn(part *value.Value) *value.Value {
	return wire.Member(part, "functionCall", "function_call")
}

func (c Codec) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (Codec) NewAssembler() wire.Assembler                { return new(assembler) }

func (Codec) HoldsArguments(_, member *value.Value) bool {
	return member.Key == "args"
}

type assembler struct {
	parts []value.Value
	// last is the latest candidate with a finish reason.
	usage, last, blockReason *value.Value
	known                    bool
}

func usageIn(chunk *value.Value) *value.Value {
	return wire.Member(chunk, "usageMetadata", "usage_metadata")
}

func blockReasonIn(chunk *value.Value) *value.Value {
	return wire.Member(wire.Member(chunk, "promptFeedback", "prompt_feedback"), "blockReason", "block_reason")
}

func partsOf(candidate *value.Value) []value.Value {
	return wire.ListOf(candidate.Get("content").Get("parts"))
}

func (a *assembler) Add(chunk *value.Value) {
	a.blockReason = cmp.Or(a.blockReason, blockReasonIn(chunk))
	a.usage = cmp.Or(usageIn(chunk), a.usage)
	a.known = a.known || a.usage != nil || chunk.Get("candidates") != nil
	if candidate := chunk.Get("candidates").At(0); candidate.Get("index").IntOr(0) == 0 {
		a.parts = append(a.parts, partsOf(candidate)...)
		if finishReason(candidate) != "" {
			a.last = candidate
		}
	}
}

func (a *assembler) Holds(chunk *value.Value) wire.Content {
	content := wire.Content{Usage: usageIn(chunk) != nil, Error: blockReasonIn(chunk) != nil}
	content.Unknown = !content.Usage && !content.Error && !chunk.Get("candidates").Is(value.Array)
	isCall := func(part value.Value) bool { return functionCallIn(&part) != nil }
	for _, candidate := range chunk.Get("candidates").Items() {
		parts, reason := partsOf(&candidate), finishReason(&candidate)
		content.Merge(wire.Content{
			Text: wire.PartsText(parts),
			Call: slices.ContainsFunc(parts, isCall) || wire.ReportsBadCall(reason),
			End:  reason != "",
		})
	}
	return content
}

// numberedReasons are the finish reasons that the REST transport may give by number.
var numberedReasons = map[string]string{"1": "STOP", "2": "MAX_TOKENS", "3": "SAFETY", "4": "RECITATION"}

func (a *assembler) Reply(s wire.Stream) wire.Reply {
	switch {
	case a.blockReason != nil:
		message := "the prompt was blocked: " + wire.Excerpt(wire.ArgumentText(a.blockReason))
		return wire.Reply{Error: message, Blocked: true}
	case !a.known:
		return wire.Foreign(Codec{}, s)
	case s.Streamed && a.last == nil:
		return wire.CutOff()
	}
	reply := readParts(a.parts)
	if reason := finishReason(a.last); reply.Calls == nil && wire.ReportsBadCall(reason) {
		message := wire.Member(a.last, "finishMessage", "finish_message").Str()
		reply.Calls = wire.ReportedCall(cmp.Or(message, reason), "")
	} else {
		reply.End(cmp.Or(numberedReasons[reason], reason), conversation.Interrupted)
	}
	count := func(keys ...string) int { return wire.Member(a.usage, keys...).IntOr(0) }
	thoughts := count("thoughtsTokenCount", "thoughts_token_count")
	reply.InputTokens = count("promptTokenCount", "prompt_token_count")
	reply.OutputTokens = count("candidatesTokenCount", "candidates_token_count") + thoughts
	return reply
}

func finishReason(candidate *value.Value) string {
	reason := wire.ArgumentText(wire.Member(candidate, "finishReason", "finish_reason"))
	if reason == "FINISH_REASON_UNSPECIFIED" {
		return ""
	}
	return reason
}

func readParts(parts []value.Value) wire.Reply {
	// Calls point into the turn, so it must never move.
	reply := wire.Reply{Text: wire.PartsText(parts), Turn: make([]value.Value, 0, len(parts))}
	for i := 0; i < len(parts); i++ {
		function := functionCallIn(&parts[i])
		if function.Is(value.Object) && len(function.Kids) == 0 {
			continue // the end mark of a call that had already ended
		}
		reply.Turn = append(reply.Turn, parts[i])
		if function == nil {
			continue
		}
		source := &reply.Turn[len(reply.Turn)-1]
		call := wire.NativeCall(
			function.Get("id").Str(),
			function.Get("name").Str(),
			wire.ArgumentsIn(function, "args"),
		)
		if willContinue(function) || partialArgs(function) != nil {
			var pieces int
			call, pieces = piecewiseCall(call, parts[i:])
			if signature := wire.LastMember(parts[i:i+pieces], "thoughtSignature"); signature != nil {
				*source = *source.With("thoughtSignature", signature)
			}
			i += pieces - 1
		}
		call.Source = source
		reply.Calls = append(reply.Calls, call)
	}
	return reply
}
