package converse

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (c Codec) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (Codec) NewAssembler() wire.Assembler                { return &assembler{byIndex: map[int]*block{}} }

func (Codec) HoldsArguments(parent, member *value.Value) bool {
	return parent.Key == "toolUse" && member.Key == "input"
}

// isServers reports whether a block is a call that the provider runs.
func isServers(block value.Value) bool {
	return block.Get("toolUse").Get("type").Str() == "server_tool_use"
}

func isCall(block *value.Value) bool { return block.Get("toolUse").Given() && !isServers(*block) }

func callIn(block *value.Value, arguments string) conversation.Call {
	use := block.Get("toolUse")
	return wire.NativeCall(use.Get("toolUseId").Str(), use.Get("name").Str(), arguments)
}

type assembler struct {
	blocks     []*block
	byIndex    map[int]*block
	stopped    bool
	stopReason string
	usage      *value.Value
}

// block is one in the making. A block of text or reasoning has no start, and a plain one has no deltas.
type block struct {
	start  *value.Value
	deltas []value.Value
}

// partOf returns the member by which an event of a stream is about a block, or nil.
func partOf(event *value.Value) *value.Value {
	return wire.Member(event, "contentBlockStart", "contentBlockDelta", "contentBlockStop")
}

func indexOf(part *value.Value) int { return part.Get("contentBlockIndex").IntOr(0) }

func plainBlocks(event *value.Value) []value.Value {
	return wire.AtPath(event, "output.message.content").Items()
}

func (a *assembler) Add(event *value.Value) {
	a.usage = cmp.Or(wire.Member(event, "usage"), event.Get("metadata").Get("usage"), a.usage)
	if part := partOf(event); part != nil && part.Key != "contentBlockStop" {
		if part.Key == "contentBlockStart" || a.byIndex[indexOf(part)] == nil {
			a.byIndex[indexOf(part)] = &block{start: part.Get("start")}
			a.blocks = append(a.blocks, a.byIndex[indexOf(part)])
		}
		b := a.byIndex[indexOf(part)]
		b.deltas = append(b.deltas, wire.ListOf(part.Get("delta"))...)
	}
	for _, whole := range plainBlocks(event) {
		a.blocks = append(a.blocks, &block{start: &whole})
	}
	if event.Get("messageStop") != nil || isPlain(event) {
		a.stopped = true
		a.stopReason = cmp.Or(event.Get("messageStop"), event).Get("stopReason").Str()
	}
}

func isPlain(event *value.Value) bool {
	return event.Get("output").Get("message") != nil || event.Get("stopReason") != nil
}

func (a *assembler) Holds(event *value.Value) wire.Content {
	switch part := partOf(event); {
	case part != nil:
		start := cmp.Or(a.byIndex[indexOf(part)], &block{}).start
		delta := part.Get("delta")
		hasInput := delta.Get("toolUse").Get("input").Is(value.String)
		isStray := delta.Get("toolUse") != nil && start.Get("toolUse") == nil
		return wire.Content{
			Text: wire.WrittenString(delta, "text"),
			Call: isCall(start) || isStray,
			Unknown: isStray || isCall(start) && start.Get("toolUse").Get("name") == nil ||
				isCall(start) && part.Key == "contentBlockDelta" && !hasInput,
		}
	case event.Get("messageStart") != nil:
		return wire.Content{}
	case event.Get("messageStop") != nil:
		return wire.Content{End: true}
	case event.Get("metadata") != nil:
		return wire.Content{Usage: true}
	case isPlain(event):
		blocks := plainBlocks(event)
		hasCall := slices.ContainsFunc(blocks, func(block value.Value) bool { return isCall(&block) })
		return wire.Content{Text: textIn(blocks, ""), Call: hasCall, End: true, Usage: event.Get("usage").Given()}
	}
	return wire.Content{Unknown: true}
}

func (a *assembler) Reply(s wire.Stream) wire.Reply {
	switch {
	case !a.stopped && s.Streamed && (a.blocks != nil || s.First.Get("messageStart") != nil):
		return wire.CutOff()
	case !a.stopped:
		return wire.Foreign(Codec{}, s)
	}
	reply := wire.Reply{Announced: a.stopReason == "tool_use", Turn: make([]value.Value, len(a.blocks))}
	for i, b := range a.blocks {
		reply.Turn[i] = *b.whole()
		reply.EndsInCall = isCall(b.start)
		if isCall(b.start) {
			call := callIn(b.start, cmp.Or(b.joined("toolUse", "input"), wire.ArgumentsIn(b.start.Get("toolUse"), "input")))
			call.Source = &reply.Turn[i]
			reply.Calls = append(reply.Calls, call)
		}
	}
	reply.Text = textIn(reply.Turn, "")
	reply.End(a.stopReason, conversation.Complete)
	if wire.ReportsBadCall(a.stopReason) {
		reply.Calls = wire.ReportedCall(a.stopReason, reply.Text)
	}
	// Cached input is counted apart from the rest.
	for _, key := range []string{"inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"} {
		reply.InputTokens += a.usage.Get(key).IntOr(0)
	}
	reply.OutputTokens = a.usage.Get("outputTokens").IntOr(0)
	return reply
}

// joined returns the text that the deltas have under a key: at their top, or within one of their members.
func (b *block) joined(within, key string) string {
	var text wire.Fragments
	for i := range b.deltas {
		holder := &b.deltas[i]
		if within != "" {
			holder = holder.Get(within)
		}
		text.Add(wire.ArgumentsIn(holder, key))
	}
	return text.String()
}

// whole returns the block as a plain response would have had it, but for the input of a client's call.
func (b *block) whole() *value.Value {
	reasoning := func(key string) *value.Value { return value.UnlessZero(b.joined("reasoningContent", key)) }
	switch {
	case b.deltas == nil && len(b.start.Members()) > 0, isCall(b.start):
		return b.start
	case b.start.Get("toolUse") != nil:
		return wire.SetPath(b.start, "toolUse.input", wire.Unwritten(b.joined("toolUse", "input")))
	case b.start.Get("toolResult") != nil:
		var content []value.Value
		for _, delta := range b.deltas {
			content = append(content, delta.Get("toolResult").Items()...)
		}
		return wire.SetPath(b.start, "toolResult.content", &value.Value{Kind: value.Array, Kids: content})
	case reasoning("redactedContent") != nil:
		return value.NewObject("reasoningContent", value.NewObject("redactedContent", reasoning("redactedContent")))
	case wire.LastMember(b.deltas, "reasoningContent") != nil:
		text := value.NewObject("text", reasoning("text").Str(), "signature", reasoning("signature"))
		return value.NewObject("reasoningContent", value.NewObject("reasoningText", text))
	case len(b.start.Members()) > 0:
		return b.start
	case len(b.deltas) > 0 && wire.LastMember(b.deltas, "text") == nil && b.deltas[0].Get("citation") == nil:
		return &b.deltas[0] // of a kind that the audit must see
	}
	return textBlock(b.joined("", "text"))
}
