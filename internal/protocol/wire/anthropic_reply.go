package wire

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

func (anthropic) Decode(status int, body string) Reply { return decode(status, body, readAnthropic) }

func readAnthropic(f frames) Reply {
	var m streamedMessage
	stopped := f.done
	for i := range f.objects {
		switch event := &f.objects[i]; event.Get("type").Str() {
		case "message_start":
			m.start(event.Get("message"))
		case "content_block_start":
			m.startBlock(event.Get("content_block"), argumentText(event.Get("index")))
		case "content_block_delta":
			m.addDelta(event.Get("delta"), argumentText(event.Get("index")))
		case "message_delta":
			m.stopReason = cmp.Or(event.Get("delta").Get("stop_reason").Str(), m.stopReason)
			m.usage = append(m.usage, listOf(event.Get("usage"))...)
		case "message_stop":
			stopped = true
		default:
			if event.Get("type").Str() == "message" || event.Get("content").Is(value.Array) {
				m.start(event)
				stopped = true
			}
		}
	}
	switch {
	case stopped:
		return m.reply()
	case f.streamed:
		return cutOff()
	}
	return foreign(anthropic{}, f)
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
	*m = streamedMessage{stopReason: message.Get("stop_reason").Str(), usage: listOf(message.Get("usage"))}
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
	m.blocks, m.byIndex[index] = append(m.blocks, block), block
}

func (m *streamedMessage) addDelta(delta *value.Value, index string) {
	if m.byIndex[index] == nil && delta.Get("text") != nil {
		m.startBlock(value.NewObject("type", "text"), index)
	}
	if len(m.blocks) > 0 && delta != nil {
		block := cmp.Or(m.byIndex[index], m.blocks[len(m.blocks)-1])
		block.deltas = append(block.deltas, *delta)
	}
}

func (m *streamedMessage) reply() Reply {
	reply := Reply{announced: m.stopReason == "tool_use", turn: make([]value.Value, len(m.blocks))}
	for i, block := range m.blocks {
		reply.turn[i] = *block.whole()
		// Only tool_use is for the client: the server runs server_tool_use and mcp_tool_use itself.
		if start := block.start; start.Get("type").Str() == "tool_use" {
			call := nativeCall(start.Get("id").Str(), start.Get("name").Str(), cmp.Or(block.joined("partial_json"), argumentsIn(start, "input")))
			call.Source = &reply.turn[i]
			reply.Calls = append(reply.Calls, call)
		}
	}
	reply.Text = partsText(reply.turn)
	reply.end(m.stopReason, conversation.Complete)
	// The server closes the input of a block that was cut, so it reads as if it were whole.
	reply.endsInCall = len(m.blocks) > 0 && m.blocks[len(m.blocks)-1].start.Get("type").Str() == "tool_use"
	// Each count is cumulative, and cached input is counted apart from the rest.
	for _, key := range []string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"} {
		reply.InputTokens += lastMember(m.usage, key).IntOr(0)
	}
	reply.OutputTokens = lastMember(m.usage, "output_tokens").IntOr(0)
	return reply
}

func (b *streamedBlock) joined(key string) string {
	var text fragments
	for i := range b.deltas {
		text.add(argumentsIn(&b.deltas[i], key))
	}
	return text.String()
}

// whole returns the block as a plain response would have had it, but for a tool_use's input.
func (b *streamedBlock) whole() *value.Value {
	block := b.start
	if b.deltas == nil || block.Get("type").Str() == "tool_use" {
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
