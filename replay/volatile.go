package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// holdVolatile applies the result contracts to today's results, by call from 1, which differ from the recorded ones
// only in what is volatile. The recording is stale if one of them is decided otherwise.
func (r *playing) holdVolatile(today map[int]*conversation.Result) {
	if len(today) == 0 {
		return
	}
	talk, weighing := r.played.Verdict.Conversation, r.weighing()
	judged, number := r.played.Verdict.Calls(), 0
	for _, e := range talk.Events {
		for range e.Calls {
			if number++; e.History || len(judged) == 0 {
				continue
			}
			call := judged[0]
			judged = judged[1:]
			if today[number] == nil || call.Decision == nil || !hasResultContract(r.Tool(call.Tool)) {
				continue
			}
			result := r.Interpret(
				call.Tool,
				call.Arguments,
				today[number],
				r.played.Transcript.Origin == transcript.Agent,
			)
			now := weighing.Weigh(number, result)
			if now.Disposition != call.Decision.Disposition ||
				now.Clause != call.Decision.Clause {
				r.note(r.volatileCause(call, now))
			}
		}
	}
}

func hasResultContract(tool *contract.Tool) bool { return tool != nil && tool.Result != nil }

func (r *playing) volatileCause(call judge.Call, now contract.Decision) playback.Cause {
	cause := playback.Cause{
		What: fmt.Sprintf(
			"a volatile value in the result of %s turns %s into %s",
			call.Tool, call.Decision.Disposition, now.Disposition,
		),
		Spot: r.Tool(call.Tool).Result.Spot,
	}
	if now.Disposition != contract.Accept {
		cause.Breaks = []string{fmt.Sprintf("%s %s (%s): %s", now.Disposition, call.Tool, now.Clause, now.Reason)}
	}
	return cause
}

// resultMask blanks what each tool calls volatile in that tool's results, and nowhere else in a request.
type resultMask struct {
	suite *playback.Suite
	// events and masked are kept by an item's text, since every request repeats the earlier ones.
	events map[string][]conversation.Event
	masked map[string]value.Value
}

// newResultMask returns nil where no tool has a `volatile`.
func newResultMask(s *playback.Suite) *resultMask {
	if !slices.ContainsFunc(s.Tools, func(tool *contract.Tool) bool { return !tool.Volatile.IsEmpty() }) {
		return nil
	}
	return &resultMask{s, map[string][]conversation.Event{}, map[string]value.Value{}}
}

// apply returns the request with its results masked.
func (m *resultMask) apply(x wire.Exchange) wire.Exchange {
	if m == nil || !x.Request.Get(x.Codec.ItemsKey()).Is(value.Array) {
		return x
	}
	var talk conversation.Conversation
	called := []string{""}
	items := slices.Clone(x.Request.Get(x.Codec.ItemsKey()).Kids)
	for i, item := range items {
		text := item.Text
		if text == "" {
			text = item.JSON()
		}
		if m.events[text] == nil {
			m.events[text] = x.Codec.Messages(items[i : i+1])
		}
		var answering []string
		for _, e := range m.events[text] {
			for _, call := range e.Calls {
				called = append(called, call.Tool)
			}
			if talk.Add(e); e.Kind == conversation.ToolResult {
				answering = append(answering, called[talk.Events[len(talk.Events)-1].Call])
			}
		}
		if answering == nil {
			continue
		}
		key := strings.Join(answering, "\n") + "\n" + text
		if _, known := m.masked[key]; !known {
			masked := m.item(x.Codec, m.suite.Redactor.Value(&item), answering)
			m.masked[key] = value.Value{Kind: masked.Kind, Kids: masked.Kids, Text: masked.JSON()}
		}
		items[i] = m.masked[key]
	}
	x.Request = x.Request.With(x.Codec.ItemsKey(), &value.Value{Kind: value.Array, Kids: items})
	return x
}

// item masks a message that is one result, or has a part for each, of those tools in order.
func (m *resultMask) item(codec wire.Codec, item *value.Value, tools []string) *value.Value {
	isResult := func(v *value.Value) bool {
		return slices.ContainsFunc(codec.Messages([]value.Value{*v}), func(e conversation.Event) bool {
			return e.Kind == conversation.ToolResult
		})
	}
	for _, key := range []string{"content", "parts"} {
		parts := slices.Clone(item.Get(key).Items())
		if parts == nil || isResult(item.With(key, value.NewArray())) {
			continue
		}
		for i := range parts {
			if len(tools) > 0 && isResult(item.With(key, value.NewArray(&parts[i]))) {
				parts[i], tools = *m.result(&parts[i], tools[0]), tools[1:]
			}
		}
		return item.With(key, &value.Value{Kind: value.Array, Kids: parts})
	}
	return m.result(item, tools[0])
}

// result masks the payload in a protocol's envelope for one result, and leaves the envelope's own keys.
func (m *resultMask) result(envelope *value.Value, name string) *value.Value {
	tool := m.suite.Tool(name)
	if tool == nil {
		return envelope
	}
	for _, member := range envelope.Members() {
		switch member.Key {
		case "functionResponse", "function_response":
			return envelope.With(member.Key, m.result(&member, name))
		case "content", "output", "response", "text":
			if member.At(0).Get("text").Is(value.String) {
				return envelope.With(
					member.Key,
					value.Map(member.Kids, func(part value.Value) *value.Value { return m.result(&part, name) }),
				)
			}
			return envelope.With(member.Key, tool.Volatile.Mask(&member))
		}
	}
	return envelope
}
