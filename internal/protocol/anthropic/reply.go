package anthropic

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (c Codec) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (Codec) NewAssembler() wire.Assembler                { return new(assembler) }

func (Codec) HoldsArguments(_, member *value.Value) bool {
	return member.Key == "input" || member.Key == "partial_json"
}

type assembler struct {
	message streamedMessage
	stopped bool
}

func isMessage(event *value.Value) bool {
	return event.Get("type").Str() == "message" || event.Get("content").Is(value.Array)
}

// isCall reports whether a block is for the client: the server runs server_tool_use and mcp_tool_use itself.
func isCall(block *value.Value) bool { return block.Get("type").Str() == "tool_use" }

func indexIn(event *value.Value) string { return wire.ArgumentText(event.Get("index")) }

func (a *assembler) Add(event *value.Value) {
	switch m := &a.message; event.Get("type").Str() {
	case "message_start":
		m.start(event.Get("message"))
	case "content_block_start":
		m.startBlock(event.Get("content_block"), indexIn(event))
	case "content_block_delta":
		m.addDelta(event.Get("delta"), indexIn(event))
	case "message_delta":
		m.stopReason = cmp.Or(event.Get("delta").Get("stop_reason").Str(), m.stopReason)
		m.usage = append(m.usage, wire.ListOf(event.Get("usage"))...)
	case "message_stop":
		a.stopped = true
	default:
		if isMessage(event) {
			m.start(event)
			a.stopped = true
		}
	}
}

func (a *assembler) Holds(event *value.Value) wire.Content {
	switch event.Get("type").Str() {
	case "ping":
		return wire.Content{}
	case "message_start":
		return messageContent(event.Get("message"))
	case "content_block_start":
		block := event.Get("content_block")
		return wire.Content{Text: wire.PartsText(wire.ListOf(block)), Call: isCall(block)}
	case "content_block_delta", "content_block_stop":
		block := a.message.blockAt(indexIn(event))
		if block == nil {
			return wire.Content{Unknown: true}
		}
		delta := event.Get("delta")
		isGarbled := event.Get("type").Str() == "content_block_delta" && delta.Get("partial_json") == nil
		return wire.Content{
			Text:    wire.WrittenString(delta, "text"),
			Call:    isCall(block.start),
			Unknown: isCall(block.start) && isGarbled,
		}
	case "message_delta":
		return wire.Content{End: true, Usage: event.Get("usage").Given()}
	case "message_stop":
		return wire.Content{End: true}
	}
	if !isMessage(event) {
		return wire.Content{Unknown: true}
	}
	content := messageContent(event)
	content.End = true
	return content
}

func messageContent(message *value.Value) wire.Content {
	blocks := message.Get("content").Items()
	return wire.Content{
		Text:  wire.TextOf(message, "content"),
		Call:  slices.ContainsFunc(blocks, func(block value.Value) bool { return isCall(&block) }),
		Usage: message.Get("usage").Given(),
	}
}

func (a *assembler) Reply(s wire.Stream) wire.Reply {
	switch {
	case a.stopped || s.Done:
		return a.message.reply()
	case s.Streamed:
		return wire.CutOff()
	}
	return wire.Foreign(Codec{}, s)
}

// streamedMessage is a message in the making. A plain one is whole from its start.
type streamedMessage struct {
	blocks     []*streamedBlock
	byIndex    map[string]*streamedBlock
	stopReason string
	usage      []value.Value
}

type streamedBlock struct {
	start  *value.Value
	deltas []value.Value
}

func (m *streamedMessage) start(message *value.Value) {
	*m = streamedMessage{stopReason: message.Get("stop_reason").Str(), usage: wire.ListOf(message.Get("usage"))}
	if text := message.Get("content").Str(); text != "" {
		m.blocks = append(m.blocks, &streamedBlock{start: value.NewObject("type", "text", "text", text)})
	}
	blocks := message.Get("content").Items()
	for i := range blocks {
		m.blocks = append(m.blocks, &streamedBlock{start: &blocks[i]})
	}
}

func (m *streamedMessage) startBlock(start *value.Value, index string) {
	if m.byIndex == nil {
		m.byIndex = map[string]*streamedBlock{}
	}
	block := &streamedBlock{start: cmp.Or(start, value.NewObject())}
	m.blocks = append(m.blocks, block)
	m.byIndex[index] = block
}

func (m *streamedMessage) addDelta(delta *value.Value, index string) {
	if m.byIndex[index] == nil && delta.Get("text") != nil {
		m.startBlock(value.NewObject("type", "text"), index)
	}
	if block := m.blockAt(index); block != nil && delta != nil {
		block.deltas = append(block.deltas, *delta)
	}
}

// blockAt returns the block that an event with that index is about, or nil.
func (m *streamedMessage) blockAt(index string) *streamedBlock {
	if len(m.blocks) == 0 {
		return nil
	}
	return cmp.Or(m.byIndex[index], m.blocks[len(m.blocks)-1])
}

func (m *streamedMessage) reply() wire.Reply {
	reply := wire.Reply{Announced: m.stopReason == "tool_use", Turn: make([]value.Value, len(m.blocks))}
	for i, block := range m.blocks {
		reply.Turn[i] = *block.whole()
		if start := block.start; isCall(start) {
			arguments := cmp.Or(block.joined("partial_json"), wire.ArgumentsIn(start, "input"))
			call := callIn(start, arguments)
			call.Source = &reply.Turn[i]
			reply.Calls = append(reply.Calls, call)
		}
	}
	reply.Text = wire.PartsText(reply.Turn)
	reply.End(m.stopReason, conversation.Complete)
	// The server closes the input of a block that was cut, so it reads as if it were whole.
	reply.EndsInCall = len(m.blocks) > 0 && isCall(m.blocks[len(m.blocks)-1].start)
	// Each count is cumulative, and cached input is counted apart from the rest.
	for _, key := range []string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"} {
		reply.InputTokens += wire.LastMember(m.usage, key).IntOr(0)
	}
	reply.OutputTokens = wire.LastMember(m.usage, "output_tokens").IntOr(0)
	return reply
}

func (b *streamedBlock) joined(key string) string {
	var text wire.Fragments
	for i := range b.deltas {
		text.Add(wire.ArgumentsIn(&b.deltas[i], key))
	}
	return text.String()
}

// whole returns the block as a plain response would have had it, but for a tool_use's input.
func (b *streamedBlock) whole() *value.Value {
	block := b.start
	if b.deltas == nil || isCall(block) {
		return block
	}
	for _, key := range []string{"text", "thinking", "signature"} {
		if more := b.joined(key); more != "" {
			block = block.With(key, value.NewString(block.Get(key).Str()+more))
		}
	}
	if written := b.joined("partial_json"); written != "" {
		if input, err := value.Parse(written); err == nil {
			block = block.With("input", input)
		}
	}
	return block
}
