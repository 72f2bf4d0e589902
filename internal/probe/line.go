package probe

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// telling is a scene as a conversation, in the least form of `check` line that can hold it.
type telling struct {
	events []conversation.Event
	calls  int
	// reply is the index of the event that has the scene's call, first among its calls.
	reply int
	// spoken is set where it takes an exchange, with the rest in its request, and whole where it takes a line of
	// messages.
	spoken, whole bool
}

func (t *tool) tell(s scene) (told telling) {
	played := t.play(s)
	for _, h := range played {
		told.spoken = told.spoken || h.tool == "" || h.act > contract.Repeated
		told.whole = told.whole || h.act >= contract.CalledAfter
	}
	own := happening{tool: t.name, arguments: s.roots.Get(arguments), payload: s.roots.Get(payload)}
	if told.whole {
		own.payload = cmp.Or(own.payload, value.NewObject())
	}
	told.addEarlier(played)
	told.addReply(own, played)
	told.addLater(played)
	return told
}

func (t *telling) addEarlier(played []happening) {
	for _, h := range played {
		switch h.act {
		case contract.SystemSays:
			t.add(conversation.System, h.text)
		case contract.Asked:
			t.add(conversation.Assistant, "Shall I go ahead?")
			t.add(conversation.User, h.text)
		case contract.UserSays, contract.MovedOn:
			t.add(conversation.User, h.text)
		case contract.Called, contract.Shown, contract.Repeated:
			t.add(conversation.Assistant, "", h)
		}
	}
}

// addReply adds the scene's own call, with what stands beside it.
func (t *telling) addReply(own happening, played []happening) {
	calls := []happening{own}
	var prose string
	for _, h := range played {
		switch h.act {
		case contract.SaidBeside:
			prose = h.text
		case contract.CalledBeside:
			calls = append(calls, happening{tool: h.tool, arguments: h.arguments})
		}
	}
	t.reply = len(t.events)
	t.add(conversation.Assistant, prose, calls...)
}

func (t *telling) addLater(played []happening) {
	for _, h := range played {
		switch h.act {
		case contract.CalledAfter:
			t.add(conversation.Assistant, "", h)
		case contract.Ended:
			t.add(conversation.Assistant, h.text)
		}
	}
}

// add adds a message with its calls, and then their results.
func (t *telling) add(kind conversation.Kind, text string, calls ...happening) {
	said := conversation.Event{Kind: kind, Text: text}
	var results []conversation.Event
	for _, h := range calls {
		t.calls++
		id := "call_" + strconv.Itoa(t.calls)
		said.Calls = append(said.Calls, conversation.Call{ID: id, Tool: h.tool, Arguments: h.arguments})
		if h.payload != nil {
			result := conversation.Event{Kind: conversation.ToolResult, Call: t.calls, CallID: id, Result: h.result()}
			results = append(results, result)
		}
	}
	t.events = append(append(t.events, said), results...)
}

// judge returns the verdict of the one real judge on the scene's call.
func (t *tool) judge(s scene) judge.Call {
	told := t.tell(s)
	talk := &conversation.Conversation{}
	reply := &conversation.Reply{Offered: t.offered, Strict: t.set.Suite.Mode == suite.Constrained && !told.spoken}
	for i, e := range told.events {
		e.History = i < told.reply
		e.Reply = reply
		talk.Add(e)
	}
	verdict, err := judge.Whole(t.set.Suite.Declared(), talk, judge.Options{Intent: s.roots.Get(intent)}, nil)
	if err != nil {
		return judge.Call{
			Bucket: judge.ParseFailure,
		} // a schema that only the judge cannot use, which checking the lines reports
	}
	return withProse(verdict.Calls()[0], verdict.Answers[0].Structured)
}

// withProse adds to a call's verdict what is wrong with the words beside it, which may be nil.
func withProse(call judge.Call, prose *judge.Call) judge.Call {
	if prose != nil {
		call.Bucket = judge.Earliest(call.Bucket, prose.Bucket)
		call.Findings = slices.Concat(call.Findings, prose.Findings)
	}
	return call
}

// line returns a scene as the input of `check`. If that gives verdicts on several calls, call counts to the scene's
// own.
func (t *tool) line(s scene) (line *value.Value, call int) {
	told := t.tell(s)
	before := told.events[:told.reply]
	own := told.events[told.reply]
	switch {
	case told.whole:
		call = 1 + count(before, func(e conversation.Event) bool { return e.Calls != nil })
		return value.NewObject("tools", t.tools(), "messages", value.Map(told.events, message)), call
	case told.spoken:
		choice := value.NewObject("message", message(own), "finish_reason", "tool_calls")
		request := value.NewObject("tools", t.tools(), "messages", value.Map(before, message))
		line = value.NewObject(
			"protocol", "openai-chat",
			"mode", suite.Native,
			"request", request,
			"body", value.NewObject("choices", value.NewArray(choice)),
		)
		call = min(1, len(own.Calls)-1)
	default:
		line = t.offer(value.NewObject("tool", t.name, "arguments", s.roots.Get(arguments)))
		if len(before) > 0 {
			line = line.With("history", historyOf(before))
		}
	}
	if result := s.roots.Get(payload); result != nil {
		line = line.With("intent", s.roots.Get(intent)).With("result", happening{payload: result}.result().Value())
	}
	return line, call
}

// historyOf returns calls, each followed by its result, as the `history` of a line.
func historyOf(events []conversation.Event) *value.Value {
	pairs := slices.Collect(slices.Chunk(events, 2))
	return value.Map(pairs, func(pair []conversation.Event) *value.Value {
		call := pair[0].Calls[0]
		return value.NewObject("tool", call.Tool, "arguments", call.Arguments, "result", pair[1].Result.Value())
	})
}

// message returns an event in the form of Chat Completions.
func message(e conversation.Event) *value.Value {
	m := value.NewObject(
		"role", [...]string{"system", "user", "assistant", "tool"}[e.Kind],
		"content", value.UnlessZero(e.Text),
		"tool_call_id", value.UnlessZero(e.CallID),
	)
	switch {
	case e.Calls != nil:
		return m.With("tool_calls", value.Map(e.Calls, func(c conversation.Call) *value.Value {
			return value.NewObject(
				"id", c.ID,
				"type", "function",
				"function", value.NewObject("name", c.Tool, "arguments", c.Arguments.JSON()),
			)
		}))
	case e.Result.Succeeded():
		return m.With("content", value.NewString(e.Result.Payload.JSON()))
	case e.Result != nil:
		return m.With("content", value.NewString(`{"error":"failed"}`))
	}
	return m
}

// tools returns the offer of a tool that the suite does not describe, or nil.
func (t *tool) tools() *value.Value {
	if t.offered == nil {
		return nil
	}
	return value.NewArray(value.NewObject(
		"type", "function",
		"function", value.NewObject("name", t.name, "parameters", t.offered[0].Parameters),
	))
}

// offer adds the request that tells `check` of such a tool.
func (t *tool) offer(input *value.Value) *value.Value {
	if t.offered == nil {
		return input
	}
	return input.With("protocol", value.NewString("openai-chat")).With("request", value.NewObject("tools", t.tools()))
}
