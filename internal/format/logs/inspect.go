package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// inspect is one sample of a log of Inspect.
var inspect = format{
	claims: func(record *value.Value) bool {
		return record.Get("epoch").Is(value.Number) && record.Get("target") != nil && record.Get("messages") != nil
	},
	isWhole: true,
	read:    readSample,
}

func readSample(sample *value.Value, s *segment) {
	s.kind = asked
	s.id = sample.Get("id")
	if epoch := sample.Get("epoch"); epoch.IntOr(1) > 1 {
		s.id = value.NewString(written(s.id) + "#" + epoch.Text)
	}
	s.reply.Model = modelIn(sample.Get("output"))
	requests := solversRequests(sample)
	for _, request := range requests {
		for _, tool := range Tools(request.Get("tools")) {
			if !s.reply.Offers(tool.Name) {
				s.reply.Offered = append(s.reply.Offered, tool)
			}
		}
	}
	messages := value.Map(allMessages(sample, requests), func(message value.Value) *value.Value {
		return withoutServersParts(attached(&message, sample.Get("attachments")))
	})
	s.inputs = s.messages(messages)
	markUnparsed(s.inputs, messages.Kids)
}

// solversRequests returns the events in which a model was asked, up to where the sample is scored.
func solversRequests(sample *value.Value) (requests []value.Value) {
	for _, event := range sample.Get("events").Items() {
		switch kind := event.Get("event").Str(); {
		case (kind == "span_begin" || kind == "step") && strings.HasPrefix(event.Get("type").Str(), "scorer"):
			return requests
		case kind == "model":
			requests = append(requests, event)
		}
	}
	return requests
}

// allMessages returns a sample's messages. Where those lack a call, as after a compaction or with a sub-agent,
// it returns each message of its requests once.
func allMessages(sample *value.Value, requests []value.Value) (all []value.Value) {
	final := sample.Get("messages").Items()
	replyOf := func(request *value.Value) *value.Value {
		return request.Get("output").Get("choices").At(0).Get("message")
	}
	isFinal := map[string]bool{}
	for _, message := range final {
		isFinal[identityOf(&message)] = true
	}
	isLost := func(request value.Value) bool {
		return len(replyOf(&request).Get("tool_calls").Items()) > 0 && !isFinal[identityOf(replyOf(&request))]
	}
	if !slices.ContainsFunc(requests, isLost) {
		return final
	}
	seen := map[string]bool{}
	add := func(messages []value.Value) {
		for _, message := range messages {
			if id := identityOf(attached(&message, sample.Get("attachments"))); !seen[id] {
				seen[id] = true
				all = append(all, message)
			}
		}
	}
	pool := sample.Get("events_data").Get("messages").Items()
	for _, request := range requests {
		add(request.Get("input").Items())
		for _, stretch := range request.Get("input_refs").Items() {
			end := min(max(stretch.At(1).IntOr(0), 0), len(pool))
			add(pool[min(max(stretch.At(0).IntOr(0), 0), end):end])
		}
		add(wire.ListOf(replyOf(&request)))
	}
	add(final)
	return all
}

func identityOf(message *value.Value) string {
	id := cmp.Or(message.Get("tool_calls").At(0).Get("id"), member(message, "tool_call_id", "id", "content"))
	return message.Get("role").Str() + " " + written(id)
}

// attached puts back the long texts that the log keeps apart.
func attached(v, attachments *value.Value) *value.Value {
	if id, isMoved := strings.CutPrefix(v.Str(), "attachment://"); isMoved {
		return cmp.Or(attachments.Get(id), v)
	}
	if len(v.Kids) == 0 || !strings.Contains(v.Text, "attachment://") {
		return v
	}
	whole := &value.Value{Kind: v.Kind}
	for i := range v.Kids {
		whole.Kids = append(whole.Kids, attached(&v.Kids[i], attachments).Named(v.Kids[i].Key))
	}
	return whole
}

// withoutServersParts drops a provider's own data, and the tools that it ran itself.
func withoutServersParts(message *value.Value) *value.Value {
	isServers := func(part value.Value) bool { return part.Get("tool_type") != nil || ofType("data")(&part) }
	if parts := message.Get("content"); parts.Is(value.Array) {
		kept := slices.DeleteFunc(slices.Clone(parts.Kids), isServers)
		return message.With("content", &value.Value{Kind: value.Array, Kids: kept})
	}
	return message
}

// markUnparsed fails the calls whose arguments Inspect could not read, and logged as empty.
func markUnparsed(events []conversation.Event, messages []value.Value) {
	faults := map[string]string{}
	for _, message := range messages {
		for _, call := range message.Get("tool_calls").Items() {
			faults[call.Get("id").Str()] = call.Get("parse_error").Str()
		}
	}
	for _, e := range events {
		for i, call := range e.Calls {
			if words := faults[call.ID]; words != "" {
				e.Calls[i].Arguments = nil
				e.Calls[i].Fault = &conversation.Fault{Code: conversation.FaultReported, Message: words}
			}
		}
	}
}
