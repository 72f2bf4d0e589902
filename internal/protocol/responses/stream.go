package responses

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// responseStream gathers the output items from a stream's events.
type responseStream struct {
	items         []*streamedItem
	byID, byIndex map[string]*streamedItem
}

type streamedItem struct {
	item    *value.Value
	content wire.Fragments // a call's arguments, or a message's text
	done    bool
}

func (s *responseStream) add(event *value.Value) {
	kind := strings.TrimPrefix(event.Get("type").Str(), "response.")
	index := wire.ArgumentText(event.Get("output_index"))
	item := event.Get("item")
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
		meant.content.Add(wire.WrittenString(event, "delta"))
	case "function_call_arguments.delta", "custom_tool_call_input.delta":
		if meant != nil {
			meant.content.Add(wire.WrittenString(event, "delta"))
		}
	case "function_call_arguments.done", "custom_tool_call_input.done":
		if meant != nil {
			whole := cmp.Or(wire.ArgumentsIn(event, argumentKey(meant.item)), meant.content.String())
			meant.content = wire.Fragments{}
			meant.content.Add(whole)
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
		s.byID = map[string]*streamedItem{}
		s.byIndex = map[string]*streamedItem{}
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
		case isCallItem(item) && (!streamed.done || wire.ArgumentText(item.Get(argumentKey(item))) == ""):
			item = item.With(argumentKey(item), value.NewString(content))
		case item.Get("type").Str() == "message" && wire.TextOf(item, "content") == "":
			item = item.With("content", Codec{}.Message("assistant", content).Get("content"))
		}
		items = append(items, *item)
	}
	return items
}
