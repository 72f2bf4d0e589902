package guard

import (
	"cmp"
	"errors"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/logs"
)

// chat is one conversation, and its judge.
type chat struct {
	*Server
	judge   *judge.Judge
	offered []conversation.Tool
	// once marks one that is given whole, of which only the last reply's verdicts are wanted.
	once bool
	// id, if it has one, finds what earlier checks showed, and knownCalls is what the last of those counted.
	id         string
	knownCalls int
	options    judge.Options
	parked     *parked
}

func (s *Server) open(opening *value.Value) *chat {
	c := &chat{Server: s, once: opening.Get("once").True(), id: opening.Get("id").Str()}
	c.knownCalls = opening.Get("known_calls").IntOr(0)
	for _, tool := range logs.Tools(opening.Get("tools")) {
		c.offer(tool)
	}
	c.options = judge.Options{
		Sightings: s.sightings,
		Lookups:   map[string]contract.Lookup{},
		Skip:      unchecked(&s.suite.Contract, opening.Get("lacking")),
	}
	for _, name := range s.live {
		c.options.Lookups[name] = func(entry *value.Value) (bool, error) { return c.parked.ask(name, entry) }
	}
	c.judge = judge.Live(&s.suite.Contract, c.options)
	return c
}

// offer adds a tool, unless one has its name. Without a schema, it gets that of the recordings.
func (c *chat) offer(tool conversation.Tool) {
	if known := c.suite.Recorded[tool.Name]; known != nil && !tool.Parameters.Given() {
		tool = *known
	}
	if !slices.ContainsFunc(c.offered, func(other conversation.Tool) bool { return other.Name == tool.Name }) {
		c.offered = append(c.offered, tool)
	}
}

// take judges a line's messages, and returns the verdicts.
func (c *chat) take(request *value.Value) (*value.Value, error) {
	if !request.Get("messages").Is(value.Array) {
		return nil, errors.New("`messages` must be a list")
	}
	events, err := logs.Messages(request.Get("messages"))
	if err != nil {
		return nil, err
	}
	pending := request.Get("pending").Items()
	events, subject := withPending(events, pending)
	if subject >= 0 {
		c.offerCalled(events)
	}
	c.setOffer(events)
	var calls []judge.Call
	switch {
	case c.id != "":
		calls, err = c.takeKept(events, subject)
	case c.once:
		calls, err = c.judge.TakeLast(events)
	default:
		calls, err = c.judge.Take(events...)
	}
	if err != nil {
		return nil, err
	}
	if subject >= 0 {
		at := len(calls) - len(events[lastReply(events)].Calls) + subject
		calls = calls[at : at+1]
	}
	return value.NewObject(
		"verdicts", value.Map(calls, c.verdictValue),
		"known_calls", value.UnlessZero(c.knownCalls),
	), nil
}

func (c *chat) takeKept(events []conversation.Event, subject int) ([]judge.Call, error) {
	kept := c.memory.Recall(c.id, events, c.knownCalls)
	defer func() { c.knownCalls = c.memory.PutBack(kept) }()
	if subject >= 0 {
		kept.Runs(events[lastReply(events)].Calls[subject])
	}
	return kept.Check(events, c.offered, c.options)
}

// offerCalled adds each tool that was called, since a framework has itself refused calls to those that it lacks.
func (c *chat) offerCalled(events []conversation.Event) {
	for _, e := range events {
		for _, call := range e.Calls {
			c.offer(conversation.Tool{Name: call.Tool})
		}
	}
}

func (c *chat) setOffer(events []conversation.Event) {
	for i := range events {
		if e := &events[i]; e.Kind == conversation.Assistant {
			e.Reply = cmp.Or(e.Reply, &conversation.Reply{})
			e.Reply.Offered = c.offered
		}
	}
}

// lastReply returns the assistant's message that holds the last reply's calls, which its text may follow.
func lastReply(events []conversation.Event) int {
	last := len(events) - 1
	for last > 0 && events[last].Kind != conversation.Assistant {
		last--
	}
	for last > 0 && len(events[last].Calls) == 0 && events[last-1].Kind == conversation.Assistant {
		last--
	}
	return last
}
