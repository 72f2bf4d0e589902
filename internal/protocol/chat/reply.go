package chat

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (c Codec) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (Codec) NewAssembler() wire.Assembler                { return new(assembler) }

func (Codec) HoldsArguments(_, member *value.Value) bool {
	return member.Key == "arguments"
}

func (Codec) NestedError(event *value.Value) *value.Value {
	return event.Get("choices").At(0).Get("error")
}

// assembler keeps the pieces of every choice, since only the stream's end shows whether their indexes
// tell answers apart.
type assembler struct {
	choices                   []*value.Value
	inputTokens, outputTokens int
	hasDeltaText              bool
}

func usageIn(chunk *value.Value) *value.Value {
	if usage := chunk.Get("usage"); usage.Given() {
		return usage
	}
	return wire.Member(chunk.Get("x_groq"), "usage")
}

func (a *assembler) Add(chunk *value.Value) {
	choices := chunk.Get("choices").Items()
	for i := range choices {
		a.choices = append(a.choices, &choices[i])
	}
	if usage := usageIn(chunk); usage != nil {
		a.inputTokens = usage.Get("prompt_tokens").IntOr(a.inputTokens)
		a.outputTokens = usage.Get("completion_tokens").IntOr(a.outputTokens)
	}
}

func (a *assembler) Holds(chunk *value.Value) wire.Content {
	choices := chunk.Get("choices")
	content := wire.Content{Usage: usageIn(chunk) != nil}
	isChunk := choices.Is(value.Array) || chunk.Get("object").Str() == "chat.completion.chunk"
	content.Unknown = !content.Usage && !isChunk
	for i := range choices.Items() {
		content.Merge(a.heldIn(&choices.Kids[i]))
	}
	return content
}

func (a *assembler) heldIn(choice *value.Value) wire.Content {
	content := wire.Content{End: finishes(choice), Error: wire.ErrorIn(choice) != nil}
	if delta := choice.Get("delta"); delta != nil {
		content.Text = textIn(delta)
		content.Call = HasCalls(delta)
		content.Unknown = slices.ContainsFunc(source.OneOrMore(delta.Get("tool_calls")), isGarbled)
		a.hasDeltaText = a.hasDeltaText || content.Text != ""
	}
	message := choice.Get("message")
	content.Call = content.Call || HasCalls(message)
	if !a.hasDeltaText {
		content.Text = textIn(message)
	}
	return content
}

// HasCalls reports whether a message or a delta has any part of a call.
func HasCalls(message *value.Value) bool {
	entries := callEntries(message)
	for i := range entries {
		if entries[i].Get("id").Str() != "" {
			return true
		}
		if name, arguments, _ := entryParts(&entries[i]); name != "" || arguments != "" {
			return true
		}
	}
	return false
}

func (a *assembler) Reply(s wire.Stream) (reply wire.Reply) {
	switch {
	case len(a.choices) == 0 && (s.Done || !s.Streamed):
		reply = wire.Foreign(Codec{}, s)
	case !s.Streamed && a.choices[0].Get("message").Given():
		reply = readChoices(s.First.Get("choices").Items())
	default:
		reply = readStream(firstAnswer(a.choices), s.Done)
		reply.InFragments = true
	}
	reply.InMessages = true
	reply.InputTokens = a.inputTokens
	reply.OutputTokens = a.outputTokens
	reply.Swallowed = s.First.Get("system_fingerprint").Str() == "fp_ollama" && IsSwallowed(&reply)
	return reply
}

// IsSwallowed reports whether a reply of Ollama's counts more tokens than it shows.
func IsSwallowed(r *wire.Reply) bool {
	const endTokens = 4 // the most that it counts for a model that wrote only the end of its turn
	if len(r.Calls) > 0 || wire.TrimSpace(r.Text) != "" || r.OutputTokens <= endTokens {
		return false
	}
	return wire.JoinedMember(r.Turn, "thinking").Str()+wire.JoinedMember(r.Turn, "reasoning").Str() == ""
}

// readChoices reads the first choice; the others are other samples.
func readChoices(choices []value.Value) wire.Reply {
	reply := finish(readMessage(choices[0].Get("message")), &choices[0])
	if reply.Announced && reply.Calls == nil {
		// Some gateways give the text and each call of one answer a choice of their own.
		for i := 1; i < len(choices); i++ {
			reply.Calls = append(reply.Calls, Calls(choices[i].Get("message"))...)
		}
	}
	return reply
}

func readMessage(message *value.Value) wire.Reply {
	return wire.Reply{Text: textIn(message), Calls: Calls(message), Turn: wire.ListOf(message)}
}

func textIn(message *value.Value) string {
	return cmp.Or(wire.TextOf(message, "content"), message.Get("refusal").Str())
}

// callEntries returns a message's or a delta's calls, each in the form of an item of tool_calls.
func callEntries(message *value.Value) []value.Value {
	if entries := wire.ListOf(message.Get("tool_calls")); len(entries) > 0 {
		return entries
	}
	return wire.ListOf(message.Get("function_call"))
}

// entryParts returns the name and the argument text in an entry, and whether that is free-form.
func entryParts(entry *value.Value) (name, arguments string, freeForm bool) {
	function := entry.Get("function")
	custom := entry.Get("custom")
	if custom.Is(value.Object) && function.Get("name").Str() == "" &&
		!function.Get("arguments").Given() {
		return custom.Get("name").Str(), custom.Get("input").Str(), true
	}
	if !function.Is(value.Object) {
		function = entry
	}
	return function.Get("name").Str(), wire.ArgumentsIn(function, "arguments"), false
}

// Calls returns the calls of a whole message.
func Calls(message *value.Value) (calls []conversation.Call) {
	entries := callEntries(message)
	for i := range entries {
		// Servers that have no null fill the place with an empty call.
		if name, arguments, freeForm := entryParts(&entries[i]); name != "" || arguments != "" {
			calls = append(calls, openai.Call(&entries[i], entries[i].Get("id").Str(), name, arguments, freeForm))
		}
	}
	return calls
}

// finish adds what the choice that ends an answer says about it.
func finish(reply wire.Reply, choice *value.Value) wire.Reply {
	if failure := wire.ErrorIn(choice); failure != nil {
		return wire.Failed(failure)
	}
	reason := strings.ToLower(choice.Get("finish_reason").Str())
	reply.End(reason, conversation.Complete)
	native := choice.Get("native_finish_reason").Str()
	if reply.Ending.Trouble() == "" && wire.EndingOf(native, "").Trouble() != "" {
		reply.End(native, "")
	}
	reply.EndsInCall = wire.EndsInOpenCall(reply.Calls)
	if len(reply.Calls) > 0 {
		return reply
	}
	switch native := cmp.Or(native, reason); {
	case wire.ReportsBadCall(native):
		reply.Calls = wire.ReportedCall(native, "")
	case reason == "error":
		return wire.Reply{Error: "the server ended the answer with the finish reason " + value.Quote(native)}
	}
	reply.Announced = wire.AnnouncesCall(reason)
	return reply
}

func finishes(choice *value.Value) bool { return choice.Get("finish_reason").Str() != "" }

func readStream(choices []*value.Value, done bool) wire.Reply {
	var reply wire.Reply
	var text wire.Fragments
	var calls callAssembler
	var whole, last *value.Value
	for _, choice := range choices {
		if failure := wire.ErrorIn(choice); failure != nil {
			return wire.Failed(failure)
		}
		if delta := choice.Get("delta"); delta.Is(value.Object) {
			reply.Turn = append(reply.Turn, *delta)
			text.Add(textIn(delta))
			entries := callEntries(delta)
			for i := range entries {
				calls.add(&entries[i])
			}
		}
		whole = cmp.Or(wire.Member(choice, "message"), whole)
		if finishes(choice) && (last == nil || choice.Get("finish_reason").Str() != "stop") {
			last = choice
		}
	}
	if last == nil && !done {
		return wire.CutOff()
	}
	reply.Text = text.String()
	reply.Calls = calls.calls()
	// Some servers stream the finished message, instead of its deltas or after them.
	sent := readMessage(whole)
	if reply.Calls == nil && (sent.Calls != nil || reply.Text == "" && sent.Text != "") {
		sent.Text = cmp.Or(sent.Text, reply.Text)
		reply = sent
	}
	return finish(reply, last)
}

// firstAnswer returns the pieces with the lowest index. If that never finishes, the indexes do not
// tell answers apart, and all pieces are of one.
func firstAnswer(choices []*value.Value) []*value.Value {
	indexOf := func(choice *value.Value) int { return choice.Get("index").IntOr(0) }
	lowest := math.MaxInt
	for _, choice := range choices {
		lowest = min(lowest, indexOf(choice))
	}
	first := slices.DeleteFunc(slices.Clone(choices), func(choice *value.Value) bool {
		return indexOf(choice) != lowest
	})
	if slices.ContainsFunc(first, finishes) {
		return first
	}
	return choices
}
