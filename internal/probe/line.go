package probe

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// telling is a scene as a conversation, in the least form of `check` line that can hold it.
type telling struct {
	events []conversation.Event
	// reply is the index of the event that has the scene's call, first among its calls.
	reply int
	// spoken is set where it takes an exchange, with the rest in its request, and whole where it takes a line of messages.
	spoken, whole bool
}

func (t *tool) tell(s scene) (told telling) {
	played, calls := t.play(s), 0
	for _, h := range played {
		told.spoken, told.whole = told.spoken || h.tool == "" || h.act > repeated, told.whole || h.act >= calledAfter
	}
	add := func(kind conversation.Kind, text string, made ...happening) {
		e := conversation.Event{Kind: kind, Text: text}
		for _, h := range made {
			calls++
			e.Calls = append(e.Calls, conversation.Call{ID: "call_" + strconv.Itoa(calls), Tool: h.tool, Arguments: h.arguments})
		}
		told.events = append(told.events, e)
		for i, h := range made {
			if h.payload != nil {
				told.events = append(told.events, conversation.Event{Kind: conversation.ToolResult, Call: calls - len(made) + i + 1, CallID: e.Calls[i].ID, Result: h.result()})
			}
		}
	}
	own, prose := []happening{{tool: t.name, arguments: s.roots.Get(arguments), payload: s.roots.Get(payload)}}, ""
	if told.whole {
		own[0].payload = cmp.Or(own[0].payload, value.NewObject())
	}
	for _, h := range played {
		switch h.act {
		case systemSays:
			add(conversation.System, h.text)
		case asked:
			add(conversation.Assistant, "Shall I go ahead?")
			fallthrough
		case userSays, movedOn:
			add(conversation.User, h.text)
		case called, shown, repeated:
			add(conversation.Assistant, "", h)
		case saidBeside:
			prose = h.text
		case calledBeside:
			own = append(own, happening{tool: h.tool, arguments: h.arguments})
		}
	}
	told.reply = len(told.events)
	add(conversation.Assistant, prose, own...)
	for _, h := range played {
		if h.act == calledAfter {
			add(conversation.Assistant, "", h)
		} else if h.act == ended {
			add(conversation.Assistant, h.text)
		}
	}
	return told
}

// judge returns the verdict of the one real judge on the scene's call.
func (t *tool) judge(s scene) judge.Call {
	told, talk := t.tell(s), &conversation.Conversation{}
	reply := &conversation.Reply{Offered: t.offered, Strict: t.set.Suite.Mode == suite.Constrained && !told.spoken}
	for i, e := range told.events {
		e.History, e.Reply = i < told.reply, reply
		talk.Add(e)
	}
	verdict, err := judge.Whole(t.set.Suite.Declared(), talk, judge.Options{Intent: s.roots.Get(intent)}, nil)
	if err != nil {
		return judge.Call{Bucket: judge.ParseFailure} // a schema that only the judge cannot use, which checking the lines reports
	}
	return verdict.Calls()[0]
}

// line returns a scene as the input of `check`. If that gives verdicts on several calls, call counts to the scene's own.
func (t *tool) line(s scene) (line *value.Value, call int) {
	told := t.tell(s)
	before, own := told.events[:told.reply], told.events[told.reply]
	switch {
	case told.whole:
		call = 1 + count(before, func(e conversation.Event) bool { return e.Calls != nil })
		return value.NewObject("tools", t.tools(), "messages", value.Map(told.events, message)), call
	case told.spoken:
		choice := value.NewObject("message", message(own), "finish_reason", "tool_calls")
		request := value.NewObject("tools", t.tools(), "messages", value.Map(before, message))
		line = value.NewObject("protocol", "openai-chat", "mode", suite.Native, "request", request, "body", value.NewObject("choices", value.NewArray(choice)))
		call = min(1, len(own.Calls)-1)
	default:
		line = t.offer(value.NewObject("tool", t.name, "arguments", s.roots.Get(arguments)))
		if len(before) > 0 {
			line = line.With("history", value.Map(slices.Collect(slices.Chunk(before, 2)), func(pair []conversation.Event) *value.Value {
				return value.NewObject("tool", pair[0].Calls[0].Tool, "arguments", pair[0].Calls[0].Arguments, "result", pair[1].Result.Value())
			}))
		}
	}
	if result := s.roots.Get(payload); result != nil {
		line = line.With("intent", s.roots.Get(intent)).With("result", happening{payload: result}.result().Value())
	}
	return line, call
}

// message returns an event in the form of Chat Completions.
func message(e conversation.Event) *value.Value {
	m := value.NewObject("role", [...]string{"system", "user", "assistant", "tool"}[e.Kind], "content", value.UnlessZero(e.Text), "tool_call_id", value.UnlessZero(e.CallID))
	switch {
	case e.Calls != nil:
		return m.With("tool_calls", value.Map(e.Calls, func(c conversation.Call) *value.Value {
			return value.NewObject("id", c.ID, "type", "function", "function", value.NewObject("name", c.Tool, "arguments", c.Arguments.JSON()))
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
	return value.NewArray(value.NewObject("type", "function", "function", value.NewObject("name", t.name, "parameters", t.offered[0].Parameters)))
}

// offer adds the request that tells `check` of such a tool.
func (t *tool) offer(input *value.Value) *value.Value {
	if t.offered == nil {
		return input
	}
	return input.With("protocol", value.NewString("openai-chat")).With("request", value.NewObject("tools", t.tools()))
}
