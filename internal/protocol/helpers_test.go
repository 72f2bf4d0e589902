package protocol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func offersWeather(name string) bool { return name == "weather" || name == "cities" }

// summary writes a reply in one line: "broken", "error: ...", or each call as tool{...} or tool!code.
func summary(reply wire.Reply) string {
	switch {
	case reply.Broken:
		return "broken"
	case reply.Blocked:
		return "blocked: " + reply.Error
	case reply.Error != "":
		return "error: " + reply.Error
	}
	var calls []string
	for _, call := range reply.Calls {
		if call.Fault != nil {
			calls = append(calls, call.Tool+"!"+call.Fault.Code)
		} else {
			calls = append(calls, call.Tool+call.Arguments.JSON())
		}
	}
	return strings.Join(calls, " ")
}

func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

// checkContinue says what a server would hold against the turn that follows a reply, if anything.
func checkContinue(codec wire.Codec, reply wire.Reply) string {
	var outcomes []wire.Outcome
	var want []string
	for i := range reply.Calls {
		outcomes = append(outcomes, wire.Outcome{Text: "outcome " + strconv.Itoa(i)})
		if isNative(reply.Calls[i]) {
			want = append(want, outcomes[i].Text)
		}
	}
	sent, err := value.ParseLenient(value.NewArray(codec.Continue(reply, outcomes)...).JSON())
	if err != nil {
		return "the items are not JSON: " + err.Error()
	}
	var talk conversation.Conversation
	talk.Add(codec.Messages(sent.Items())...)
	results := slices.DeleteFunc(talk.Events, func(e conversation.Event) bool { return e.Kind != conversation.ToolResult })
	ids := map[string]bool{}
	if len(results) != len(want) {
		return fmt.Sprintf("%d results for %d calls in %s", len(results), len(want), sent.JSON())
	}
	for i, result := range results {
		if result.Text != want[i] || result.Call != i+1 || result.CallID != "" && ids[result.CallID] {
			return fmt.Sprintf("the result %+v does not answer a call of its own in %s", result, sent.JSON())
		}
		ids[result.CallID] = true
	}
	return ""
}

func isNative(call conversation.Call) bool {
	if call.Fault == nil {
		return true
	}
	return call.Tool != "" && call.Fault.Code != conversation.FaultInText && call.Fault.Code != conversation.FaultReported
}

// callsLeftIn reads a text as that of a native reply. Its bytes are kept, even if they are not UTF-8.
func callsLeftIn(text string, offered func(string) bool) []conversation.Call {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\r", `\r`)
	body := chatBody(`{"content":"` + escape.Replace(text) + `"}`)
	return wire.Read(chat.Codec{}, wire.Tools, 200, body, false, offered).Calls
}
