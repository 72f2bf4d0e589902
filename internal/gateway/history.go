package gateway

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// history is what came before a request's reply: its own messages, and what the gateway has kept.
type history struct {
	*memory
	policy  *policy
	asked   wire.Exchange
	offered []conversation.Tool
	// key finds the conversation in the memory. It is "" where the request is all that is known.
	key string
	// link is that of the reply which a stateful request goes on from.
	link link
	// isStateful says that the provider has earlier messages, and isUnknown that the gateway has not seen those.
	isStateful, isUnknown bool

	// One of these is set once the messages have been read.
	alone *judge.Judge
	kept  *judge.Remembered
	// fault is why the messages could not be read for alone.
	fault error
}

func (h *history) options() judge.Options { return judge.Options{Sightings: h.policy.sightings} }

// try judges a reply, and does not keep it.
func (h *history) try(reply conversation.Event) (answer judge.Answer, err error) {
	if h.key != "" {
		err = h.withKept(func(kept *judge.Kept) (err error) {
			answer, err = kept.Try(reply, h.options())
			return err
		})
		return answer, err
	}
	h.read()
	if h.fault != nil {
		return answer, h.fault
	}
	reply.Reply.Offered = h.offered
	return h.alone.Try(reply)
}

// read judges the messages of a conversation that is not kept, unless that has been done.
func (h *history) read() {
	if h.key != "" || h.alone != nil {
		return
	}
	events := wire.Messages(h.asked.Codec, h.asked.Request)
	setting := &conversation.Reply{Offered: h.offered}
	for i := range events {
		if events[i].Kind == conversation.Assistant {
			events[i].Reply = setting
		}
	}
	options := h.options()
	options.PastIsLost = h.isUnknown || conversation.LacksCalls(events)
	h.alone = judge.Live(&h.policy.Contract, options)
	h.fault = h.alone.Recall(events)
}

// withKept lends the kept conversation, which has been shown the request.
func (h *history) withKept(use func(*judge.Kept) error) error {
	var events []conversation.Event
	isFirst := h.kept == nil
	if isFirst {
		events = wire.Messages(h.asked.Codec, h.asked.Request)
		h.kept = h.conversations.Recall(h.key, events, 0)
	}
	h.kept.Lock()
	defer h.kept.Unlock()
	defer h.conversations.PutBack(h.kept)
	h.kept.Under(&h.policy.Contract)
	if isFirst && (h.isUnknown || h.kept.Calls() == 0 && conversation.LacksCalls(events)) {
		h.kept.Lose()
	}
	// Another request of the conversation may have come in between, so this one's offer is set again.
	if err := h.kept.Resume(h.offered, h.options()); err != nil {
		return err
	}
	if isFirst {
		shown := conversation.Request{Messages: events, Stateful: h.isStateful}
		if err := h.kept.Show(shown, h.offered, h.options()); err != nil {
			return err
		}
	}
	return use(h.kept.Kept)
}

// keep notes the reply that the client gets, which it may know by another id too.
func (h *history) keep(t *attempt, otherID string) {
	if t.reply.Error == "" {
		h.keepReply(eventOf(&t.reply, ""), link{reply: t.id}, t.id, otherID)
	}
}

// keepDropped is keep for a reply whose calls the client never sees, while the provider waits for their results.
func (h *history) keepDropped(t *attempt, text string, refusal []*value.Value, ids ...string) {
	owed := link{reply: t.id, owed: value.NewArray(resultsAmong(t.Codec, refusal)...).JSON()}
	h.keepReply(conversation.Event{Kind: conversation.Assistant, Text: text}, owed, ids...)
}

func (h *history) keepReply(reply conversation.Event, l link, ids ...string) {
	if h.key == "" {
		return
	}
	_ = h.withKept(func(kept *judge.Kept) error { // a fault shows again at the next reply that is judged
		kept.Keep(reply)
		return nil
	})
	l.key = h.key
	l.reply = strings.Clone(l.reply)
	if id := keptID(h.asked); id != "" {
		ids = []string{id}
	}
	for _, id := range ids {
		if id != "" {
			h.links.Add(strings.Clone(id), l)
		}
	}
}

// name returns the conversation's name for the log, or "" if each request holds all of it.
func (h *history) name() string {
	if !h.isStateful && strings.HasPrefix(h.key, unnamed) {
		return ""
	}
	return h.key
}

// resumed returns the client's request as the provider must get it, after a reply that was asked for again.
func (h *history) resumed() *value.Value {
	request, traits := h.asked.Request, h.asked.Codec.Traits()
	if previous := wire.Continues(h.asked.Codec, request); previous != "" && h.link.reply != "" &&
		h.link.reply != previous {
		request = request.With(traits.PreviousKey, value.NewString(h.link.reply))
	}
	if h.link.owed == "" {
		return request
	}
	if owed, err := value.ParseLenient(h.link.owed); err == nil {
		request = withItems(h.asked.Codec, request, slices.Concat(owed.Kids, itemsOf(h.asked.Codec, request)))
	}
	return request
}

// after returns the request that goes on from a refused reply.
func (h *history) after(request *value.Value, refusal []*value.Value) *value.Value {
	codec := h.asked.Codec
	if keptID(h.asked) != "" { // the provider has added the request and the reply already
		return withItems(codec, request, value.NewArray(resultsAmong(codec, refusal)...).Kids)
	}
	return withItems(codec, request, slices.Concat(itemsOf(codec, request), value.NewArray(refusal...).Kids))
}

func itemsOf(codec wire.Codec, request *value.Value) []value.Value {
	items := request.Get(codec.ItemsKey())
	if items.Is(value.String) {
		return []value.Value{*codec.Message("user", items.Text)}
	}
	return wire.ListOf(items)
}

func withItems(codec wire.Codec, request *value.Value, items []value.Value) *value.Value {
	return request.With(codec.ItemsKey(), &value.Value{Kind: value.Array, Kids: items})
}

// resultsAmong returns the items that are not the model's own.
func resultsAmong(codec wire.Codec, items []*value.Value) []*value.Value {
	return slices.DeleteFunc(items, func(item *value.Value) bool {
		events := codec.Messages([]value.Value{*item})
		return len(events) == 0 || events[0].Kind == conversation.Assistant
	})
}
