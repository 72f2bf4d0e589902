package guard

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/logs"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// chat is one conversation, and its judge.
type chat struct {
	*Server
	talk    conversation.Conversation
	judge   *judge.Judge
	offered []conversation.Tool
	// once marks one that is given whole, of which only the last reply's verdicts are wanted.
	once bool
	// refused holds the findings on calls that await a result, by the call's number.
	refused map[int][]contract.Finding
	parked  *parked
	// ask is nil while no verdict that is wanted depends on a look-up.
	ask func(catalog string, entry *value.Value) (bool, error)
}

// parked is a judgement in progress, which waits for the answer to a look-up.
type parked struct {
	next   func() (*value.Value, error, bool)
	stop   func()
	answer *value.Value
}

func (s *Server) open(opening *value.Value) *chat {
	c := &chat{Server: s, once: opening.Get("once").True(), refused: map[int][]contract.Finding{}}
	for _, tool := range logs.Tools(opening.Get("tools")) {
		c.offer(tool)
	}
	// An agent's recordings show all its tools, so any other is unknown.
	c.talk.Logged = !s.suite.Partial
	options := judge.Options{Lookups: map[string]contract.Lookup{}, Skip: unchecked(&s.suite.Contract, opening.Get("lacking"))}
	for _, name := range s.live {
		options.Lookups[name] = func(entry *value.Value) (bool, error) {
			if c.ask == nil {
				return false, nil
			}
			return c.ask(name, entry)
		}
	}
	c.judge = judge.New(&s.suite.Contract, &c.talk, options)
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

// step takes messages or the answer to a look-up, and returns the verdicts or the next look-up.
func (c *chat) step(request *value.Value) (*value.Value, error) {
	if c.parked == nil && len(c.live) == 0 {
		return c.take(request, nil)
	}
	if c.parked == nil {
		p := &parked{}
		p.next, p.stop = iter.Pull2(func(yield func(*value.Value, error) bool) {
			yield(c.take(request, func(catalog string, entry *value.Value) (bool, error) {
				if !yield(value.NewObject("lookup", value.NewObject("catalog", catalog, "entry", entry)), nil) || !p.answer.Get("found").Is(value.Bool) {
					return false, errors.New(cmp.Or(p.answer.Get("failed").Str(), "it got no answer"))
				}
				return p.answer.Get("found").True(), nil
			}))
		})
		c.parked = p
	}
	c.parked.answer = request
	reply, err, _ := c.parked.next()
	if reply.Get("lookup") == nil {
		c.parked.stop()
		c.parked = nil
	}
	return reply, err
}

func (c *chat) take(request *value.Value, ask func(string, *value.Value) (bool, error)) (*value.Value, error) {
	if !request.Get("messages").Is(value.Array) {
		return nil, errors.New("`messages` must be a list")
	}
	events, err := logs.Messages(request.Get("messages"))
	if err != nil {
		return nil, err
	}
	events, subject := withPending(events, request.Get("pending").Items())
	// A framework has itself refused the calls to tools that it lacks.
	for i := 0; subject >= 0 && i < len(events); i++ {
		for _, call := range events[i].Calls {
			c.offer(conversation.Tool{Name: call.Tool})
		}
	}
	first, verdicts := 0, []judge.Call{}
	if c.once {
		first = lastReply(events)
	}
	for i, e := range events {
		if c.ask = ask; e.Kind != conversation.Assistant || i < first && isSettled(len(e.Calls), events[i+1:]) {
			c.ask = nil
		}
		calls, err := c.add(e)
		if err != nil {
			return nil, err
		} else if i >= first {
			verdicts = append(verdicts, calls...)
		}
	}
	if subject >= 0 {
		verdicts = verdicts[subject : subject+1]
	}
	return value.NewObject("verdicts", value.Map(verdicts, verdictValue)), nil
}

// add judges one event, and returns the verdicts on its calls.
func (c *chat) add(e conversation.Event) ([]judge.Call, error) {
	if e.Kind == conversation.Assistant {
		e.Reply = cmp.Or(e.Reply, &conversation.Reply{})
		e.Reply.Offered = c.offered
	}
	before := c.talk.Calls()
	c.talk.Add(e)
	if result := &c.talk.Events[len(c.talk.Events)-1]; c.refused[result.Call] != nil {
		result.IsError = result.IsError || isRefusal(result.Text, c.refused[result.Call])
		delete(c.refused, result.Call)
	}
	answers, err := c.judge.Advance()
	if len(answers) == 0 {
		return nil, err
	}
	shown := judge.Answer{Calls: slices.Clone(answers[0].Calls)}
	recorded.Conceal(&shown, c.hide)
	for i, call := range shown.Calls {
		if call.Bucket != judge.Valid {
			c.refused[before+i+1] = call.Findings
		}
	}
	return shown.Calls, nil
}

// isSettled reports whether the results of an earlier reply's calls tell what came of them, whatever their verdicts.
// A live catalog is then not asked about them again.
func isSettled(calls int, after []conversation.Event) bool {
	return len(after) >= calls && !slices.ContainsFunc(after[:calls], func(e conversation.Event) bool {
		return e.Kind != conversation.ToolResult || refusalOpening().MatchString(e.Text)
	})
}

// lastReply returns where the last assistant message starts. Responses writes one's calls and text as items of their own.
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
