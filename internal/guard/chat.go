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
	"github.com/callpact/callpact/internal/format/suite"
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
	// goesOn says that its messages only follow those of the last check of that id.
	goesOn  bool
	lacking *value.Value
	options judge.Options
	parked  *parked
}

func (s *Server) open(opening *value.Value) *chat {
	c := &chat{Server: s, once: opening.Get("once").True(), id: opening.Get("id").Str()}
	c.knownCalls = opening.Get("known_calls").IntOr(0)
	for _, tool := range logs.Tools(opening.Get("tools")) {
		c.offer(tool)
	}
	c.goesOn = opening.Get("goes_on").True()
	c.lacking = opening.Get("lacking")
	c.options.Lookups = map[string]contract.Lookup{}
	for _, name := range s.Live {
		c.options.Lookups[name] = func(entry *value.Value) (bool, error) { return c.parked.ask(name, entry) }
	}
	return c
}

// follow puts the conversation under the suite that is in force.
func (c *chat) follow() (err error) {
	c.options.Sightings = c.sightings
	c.options.Skip = unchecked(&c.suite.Contract, c.lacking)
	if c.judge == nil {
		c.judge = judge.Live(&c.suite.Contract, c.options)
	}
	c.judge, err = c.judge.Under(&c.suite.Contract, c.options)
	return err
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
	if c.goesOn && !c.memory.Has(c.id) {
		return value.NewObject("resend", true, "verdicts", value.NewArray()), nil
	}
	shown, err := logs.Messages(request.Get("messages"))
	if err := cmp.Or(err, c.follow()); err != nil {
		return nil, err
	}
	if c.suite.Mode == suite.Prompted {
		if err := logs.RefusePrompted(shown); err != nil {
			return nil, err
		}
	}
	var kept *judge.Remembered
	if c.id != "" {
		kept = c.memory.Recall(c.id, shown, c.knownCalls)
		kept.Under(&c.suite.Contract)
	}
	if c.goesOn {
		shown = slices.Concat(kept.Window, shown)
	}
	events, subject := withPending(shown, request.Get("pending").Items())
	if subject >= 0 {
		c.offerCalled(events)
	}
	c.setOffer(events)
	var calls []judge.Call
	switch {
	case kept != nil:
		calls, err = c.takeKept(kept, events, subject)
		kept.Window = conversation.Detached(events[min(judge.LastReply(events), len(shown)):len(shown)])
		c.knownCalls = c.memory.PutBack(kept)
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
	if c.Journal != nil && !request.Get("unlogged").True() {
		c.log(kept, calls, request.Get("observes").True())
	}
	return value.NewObject(
		"verdicts", value.Map(calls, func(call judge.Call) *value.Value { return VerdictValue(c.exit, call) }),
		"known_calls", value.UnlessZero(c.knownCalls),
	), nil
}

func (c *chat) takeKept(kept *judge.Remembered, events []conversation.Event, subject int) ([]judge.Call, error) {
	if subject >= 0 {
		kept.Runs(events[lastReply(events)].Calls[subject])
	}
	if c.goesOn {
		return kept.GoOn(events, c.offered, c.options)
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
