package guard

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/guard/journal"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// log writes the calls that were just judged to the journal, with all that came before them.
// The messages may have had any form, so it takes that of a protocol which can mark a result as failed.
func (c *chat) log(kept *judge.Remembered, calls []judge.Call, observes bool) {
	if len(calls) == 0 {
		return
	}
	past := c.judge.Events()
	if kept != nil {
		past = kept.Events()
	} else {
		past = past[:judge.LastReply(past)]
	}
	codec := protocol.ByName("anthropic")
	system, _ := conversation.Prompt(past)
	request := codec.Envelope(wire.Setup{System: system, Tools: c.offered, Style: wire.Tools})
	entry := journal.Entry{Attempt: 1, Outcome: journal.Passed, Hide: redact.New(nil, c.suite.Redact)}
	var answer wire.Answer
	for i, call := range calls {
		raw := call.Arguments.JSON()
		if call.Arguments == nil {
			raw = value.Quote(call.Raw)
		}
		answer.Calls = append(answer.Calls, conversation.Call{ID: "new" + strconv.Itoa(i), Tool: call.Tool, Raw: raw})
		if !call.MayRun() && observes {
			entry.Outcome = journal.Observed
		} else if !call.MayRun() {
			entry.Outcome = journal.Refused
		}
	}
	entry.Exchange = wire.Exchange{Codec: codec, Request: request.Without("model").With("messages", messagesOf(past))}
	entry.Status = http.StatusOK
	entry.Body = codec.Render(answer).Plain
	if err := c.Journal.Write(entry); err != nil {
		c.notices = append(c.notices, err.Error())
	}
}

func messagesOf(events []conversation.Event) *value.Value {
	var messages []*value.Value
	number := 0
	for _, e := range events {
		role := "user"
		blocks := []*value.Value{value.NewObject("type", "text", "text", e.Text)}
		switch e.Kind {
		case conversation.System:
			continue
		case conversation.Assistant:
			role = "assistant"
		case conversation.ToolResult:
			blocks[0] = resultBlock(e)
		}
		for _, call := range e.Calls {
			number++
			input := cmp.Or(call.Arguments, value.NewString(call.Raw))
			blocks = append(
				blocks,
				value.NewObject("type", "tool_use", "id", callID(number), "name", call.Tool, "input", input),
			)
		}
		messages = append(messages, value.NewObject("role", role, "content", blocks))
	}
	return value.NewArray(messages...)
}

func callID(number int) string { return "call" + strconv.Itoa(number) }

func resultBlock(e conversation.Event) *value.Value {
	text, failed := e.Text, e.IsError
	if e.Result != nil {
		text, failed = cmp.Or(text, e.Result.Payload.Str(), e.Result.Payload.JSON()), !e.Result.Succeeded()
	}
	return value.NewObject("type", "tool_result", "tool_use_id", callID(e.Call), "content", text, "is_error", failed)
}
