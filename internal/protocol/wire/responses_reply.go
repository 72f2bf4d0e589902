package wire

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

func (responses) Decode(status int, body string) Reply { return decode(status, body, readResponses) }

func isCustomCall(item *value.Value) bool { return item.Get("type").Str() == "custom_tool_call" }

// isCallItem reports whether an item asks the client to run a tool. The server runs the other kinds.
func isCallItem(item *value.Value) bool {
	return item.Get("type").Str() == "function_call" || isCustomCall(item)
}

func readResponses(f frames) Reply {
	var stream responseStream
	for i := range f.objects {
		switch event := &f.objects[i]; event.Get("type").Str() {
		case "response.completed", "response.incomplete", "response.done":
			return readResponse(event.Get("response"), &stream)
		case "response.failed", "response.cancelled", "response.error":
			return failed(cmp.Or(errorIn(event.Get("response")), value.NewString("the server sent "+event.Get("type").Str())))
		default:
			if event.Get("output").Is(value.Array) || event.Get("object").Str() == "response" {
				return readResponse(event, &stream)
			}
			stream.add(event)
		}
	}
	if !f.streamed {
		return foreign(responses{}, f)
	}
	return cutOff()
}

func readResponse(response *value.Value, stream *responseStream) Reply {
	if failure := errorIn(response); failure != nil {
		return failed(failure)
	}
	reply := readOutput(response.Get("output").Items())
	// The closing event should repeat the whole output, but some servers leave all or part of it out.
	if streamed := readOutput(stream.output()); saysMore(streamed, reply) {
		reply = streamed
	}
	switch status := response.Get("status").Str(); {
	case status == "failed" || status == "cancelled", (status == "queued" || status == "in_progress") && len(reply.turn) == 0:
		return Reply{Error: "the response has the status " + status}
	}
	if reason := response.Get("incomplete_details").Get("reason").Str(); reason != "" || response.Get("status").Str() == "incomplete" {
		reply.end(cmp.Or(reason, "incomplete"), conversation.Interrupted)
	} else {
		reply.end(response.Get("status").Str(), conversation.Complete)
	}
	if endsInOpenCall(reply.Calls) {
		last := &reply.turn[len(reply.turn)-1]
		reply.endsInCall = isCallItem(last) && last.Get("status").Str() != "completed"
	}
	usage := response.Get("usage")
	reply.InputTokens, reply.OutputTokens = usage.Get("input_tokens").IntOr(0), usage.Get("output_tokens").IntOr(0)
	return reply
}

func saysMore(a, b Reply) bool {
	if len(a.Calls) != len(b.Calls) {
		return len(a.Calls) > len(b.Calls)
	}
	for i := range a.Calls {
		if a.Calls[i].Raw != "" && b.Calls[i].Raw == "" {
			return true
		}
	}
	return a.Calls == nil && a.Text != "" && b.Text == ""
}

func readOutput(items []value.Value) Reply {
	reply := Reply{turn: items}
	var text fragments
	for i := range items {
		item := &items[i]
		if isCallItem(item) {
			arguments := argumentsIn(item, argumentKey(item))
			reply.Calls = append(reply.Calls, chatCall(item, item.Get("call_id").Str(), item.Get("name").Str(), arguments, isCustomCall(item)))
		} else if item.Get("type").Str() == "message" {
			text.add(textOf(item, "content"))
		}
	}
	reply.Text = text.String()
	return reply
}

func argumentKey(item *value.Value) string {
	if isCustomCall(item) {
		return "input"
	}
	return "arguments"
}

// responseStream gathers the output items from a stream's events.
type responseStream struct {
	items         []*streamedItem
	byID, byIndex map[string]*streamedItem
}

type streamedItem struct {
	item    *value.Value
	content fragments // a call's arguments, or a message's text
	done    bool
}

func (s *responseStream) add(event *value.Value) {
	kind := strings.TrimPrefix(event.Get("type").Str(), "response.")
	index, item := argumentText(event.Get("output_index")), event.Get("item")
	meant := s.meantBy(cmp.Or(event.Get("item_id").Str(), item.Get("id").Str()), index)
	switch kind {
	case "output_item.added":
		s.start(item, index)
	case "output_item.done":
		if meant == nil || meant.done || meant.item.Get("type").Str() != item.Get("type").Str() {
			meant = s.start(item, index)
		}
		meant.item, meant.done = item, true
	case "output_text.delta", "refusal.delta":
		if meant == nil || meant.item.Get("type").Str() != "message" {
			meant = s.start(value.NewObject("type", "message", "role", "assistant", "id", event.Get("item_id")), index)
		}
		meant.content.add(writtenString(event, "delta"))
	case "function_call_arguments.delta", "custom_tool_call_input.delta":
		if meant != nil {
			meant.content.add(writtenString(event, "delta"))
		}
	case "function_call_arguments.done", "custom_tool_call_input.done":
		if meant != nil {
			meant.content = fragments{only: cmp.Or(argumentsIn(event, argumentKey(meant.item)), meant.content.String())}
		}
	}
}

func (s *responseStream) meantBy(id, index string) *streamedItem {
	byID, byIndex := s.byID[id], s.byIndex[index]
	if byID != nil && id != "" && byIndex.id() != id {
		return byID
	}
	if byIndex != nil || len(s.items) == 0 {
		return byIndex
	}
	return s.items[len(s.items)-1]
}

func (i *streamedItem) id() string {
	if i == nil {
		return ""
	}
	return i.item.Get("id").Str()
}

func (s *responseStream) start(item *value.Value, index string) *streamedItem {
	if s.items == nil {
		s.byID, s.byIndex = map[string]*streamedItem{}, map[string]*streamedItem{}
	}
	started := &streamedItem{item: item}
	s.items, s.byID[started.id()], s.byIndex[index] = append(s.items, started), started, started
	return started
}

// output returns the items, with their deltas in those that were never sent whole.
func (s *responseStream) output() (items []value.Value) {
	for _, streamed := range s.items {
		item, content := streamed.item, streamed.content.String()
		switch {
		case item == nil:
			continue
		case content == "":
		case isCallItem(item) && (!streamed.done || argumentText(item.Get(argumentKey(item))) == ""):
			item = item.With(argumentKey(item), value.NewString(content))
		case item.Get("type").Str() == "message" && textOf(item, "content") == "":
			item = item.With("content", responses{}.Message("assistant", content).Get("content"))
		}
		items = append(items, *item)
	}
	return items
}
