package judge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// Kept is a conversation that a program shows again and again, and may trim in between. What was seen once stays.
// It is not safe for many goroutines.
type Kept struct {
	judge  *Judge
	merger conversation.Merger
	// setting is shared by the replies that are history, so that only the latest offer is held.
	setting conversation.Reply
	// open is the last reply and what followed it. It may yet be shown again, with more calls or edited ones.
	open []conversation.Event
	// shown stands for the messages that open answers.
	shown conversation.Mark
	// ran are the calls of open as they were about to run, by id.
	ran map[string]conversation.Call
	// looked has what live catalogs said, so that history is judged without asking again.
	looked map[[2]string]bool
	bytes  int
}

// Keep returns an empty conversation.
func Keep(c *contract.Contract) *Kept {
	k := &Kept{judge: Live(c, Options{}), looked: map[[2]string]bool{}}
	k.merger.Conversation = k.judge.verdict.Conversation
	return k
}

// Calls returns how many calls it has seen.
func (k *Kept) Calls() (calls int) {
	for _, e := range k.open {
		calls += len(e.Calls)
	}
	return calls + k.merger.Calls()
}

// Events returns all that came before the open reply.
func (k *Kept) Events() []conversation.Event { return k.merger.Events }

// Bytes returns about how much memory it takes.
func (k *Kept) Bytes() int { return k.bytes }

// Under makes another contract the one that judges it, from its start.
func (k *Kept) Under(c *contract.Contract) {
	if k.judge.contract != c {
		k.judge = New(c, k.merger.Conversation, k.judge.options)
		k.judge.live = true
	}
}

// Resume makes it ready to try a reply to a request with that offer.
func (k *Kept) Resume(offered []conversation.Tool, options Options) error {
	k.setting.Offered = offered
	return k.advance(len(k.merger.Events), options)
}

// Lose notes that it lacks earlier calls.
func (k *Kept) Lose() { k.judge.options.PastIsLost = true }

// Runs notes that a call of the reply to come runs with these arguments, whatever later messages say.
func (k *Kept) Runs(call conversation.Call) {
	if k.ran == nil {
		k.ran = map[string]conversation.Call{}
	}
	if call.ID != "" {
		call = call.Detached()
		k.ran[call.ID] = call
	}
}

// Check takes all that the program now shows, and returns the verdicts on the calls of its last reply.
func (k *Kept) Check(events []conversation.Event, offered []conversation.Tool, options Options) ([]Call, error) {
	last := LastReply(events)
	if err := k.Show(
		conversation.Request{Messages: events[:last], Reply: events[last:]},
		offered,
		options,
	); err != nil {
		return nil, err
	}
	if last == len(events) {
		return nil, nil
	}
	answer, err := k.Answer(events[last:], options)
	return answer.Calls, err
}

// Show takes a request's messages. Its reply, which may be nil, only tells a second look at the open one from a new
// one.
func (k *Kept) Show(r conversation.Request, offered []conversation.Tool, options Options) error {
	k.setting.Offered = offered
	shown := conversation.MarkOfAll(r.Messages)
	read := len(k.merger.Events)
	if k.open == nil || shown != k.shown || !isSameReply(k.open[0], r.Reply) {
		k.close(r.Reply)
		k.shown = shown
		k.merger.AddMessages(conversation.Request{Messages: conversation.Detached(r.Messages), Stateful: r.Stateful})
	}
	return k.advance(read, options)
}

// GoOn is Check for a program that has trimmed nothing since the last check, and gives only the open reply and what
// has followed it. So it costs the same late as early.
func (k *Kept) GoOn(events []conversation.Event, offered []conversation.Tool, options Options) ([]Call, error) {
	k.setting.Offered = offered
	last := LastReply(events)
	read := len(k.merger.Events)
	events = k.withUnshown(events)
	if last > 0 {
		k.open = k.asRun(events[:last])
		k.close(events[last:])
		k.merger.AddMessages(conversation.Request{Stateful: true})
		k.shown = 0
	}
	if err := k.advance(read, options); err != nil || last == len(events) {
		return nil, err
	}
	answer, err := k.Answer(events[last:], options)
	return answer.Calls, err
}

// withUnshown gives the first reply the open one's calls that have run and that it lacks, as a tool's own calls do.
func (k *Kept) withUnshown(events []conversation.Event) []conversation.Event {
	first := slices.IndexFunc(events, func(e conversation.Event) bool { return e.Kind == conversation.Assistant })
	if k.open == nil || first < 0 {
		return events
	}
	unshown := slices.DeleteFunc(slices.Clone(k.open[0].Calls), func(call conversation.Call) bool {
		_, ran := k.ran[call.ID]
		return !ran || slices.ContainsFunc(events, func(e conversation.Event) bool { return hasCall(e, call.ID) })
	})
	events = slices.Clone(events)
	events[first].Calls = append(unshown, events[first].Calls...)
	return events
}

// asRun returns a copy of events, with each call as it was about to run.
func (k *Kept) asRun(events []conversation.Event) []conversation.Event {
	events = conversation.Joined(conversation.Detached(events))
	for _, e := range events {
		for i, call := range e.Calls {
			if ran, found := k.ran[call.ID]; found && ran.Tool == call.Tool {
				e.Calls[i] = ran
			}
		}
	}
	return events
}

// advance judges the events from that one on as history.
func (k *Kept) advance(read int, options Options) error {
	for i := read; i < len(k.merger.Events); i++ {
		e := &k.merger.Events[i]
		k.bytes += e.Size()
		if e.Kind == conversation.Assistant {
			e.History = false
			e.Reply = &k.setting
		}
	}
	k.use(options, k.recalling(options.Lookups))
	answers, err := k.judge.Advance()
	options.Sightings.Add(answers...)
	return err
}

// close makes the open reply history.
func (k *Kept) close(next []conversation.Event) {
	k.merger.AddReply(k.open...)
	k.open = nil
	maps.DeleteFunc(k.ran, func(id string, _ conversation.Call) bool {
		return !slices.ContainsFunc(next, func(e conversation.Event) bool { return hasCall(e, id) })
	})
}

func hasCall(e conversation.Event, id string) bool {
	return slices.ContainsFunc(e.Calls, func(call conversation.Call) bool { return call.ID == id })
}

func isSameReply(open conversation.Event, events []conversation.Event) bool {
	if len(events) == 0 {
		return false
	}
	reply := conversation.Joined(events)[0]
	if len(open.Calls) > 0 && open.Calls[0].ID != "" {
		return hasCall(reply, open.Calls[0].ID)
	}
	return conversation.MarkOfAll([]conversation.Event{open}) == conversation.MarkOfAll([]conversation.Event{reply})
}

// Answer judges a reply to what was shown last, and keeps it, with any results that follow it, as the open one.
func (k *Kept) Answer(events []conversation.Event, options Options) (Answer, error) {
	k.open = k.asRun(events)
	return k.Try(k.open[0], options)
}

// Keep makes a reply that Try has judged the open one.
func (k *Kept) Keep(reply conversation.Event) {
	k.open = conversation.Detached([]conversation.Event{reply})
}

// Try judges a reply to what was shown last, and does not keep it.
func (k *Kept) Try(reply conversation.Event, options Options) (Answer, error) {
	about := *cmp.Or(reply.Reply, &plainReply)
	about.Offered = k.setting.Offered
	reply.Reply = &about
	k.use(options, k.noting(options.Lookups))
	return k.judge.Try(reply)
}

func (k *Kept) use(options Options, lookups map[string]contract.Lookup) {
	options.Lookups = lookups
	options.PastIsLost = k.judge.options.PastIsLost
	k.judge.options = options
}

func (k *Kept) noting(lookups map[string]contract.Lookup) map[string]contract.Lookup {
	noted := map[string]contract.Lookup{}
	for name, lookup := range lookups {
		noted[name] = func(entry *value.Value) (bool, error) {
			found, err := lookup(entry)
			k.looked[[2]string{name, entry.JSON()}] = found && err == nil
			return found, err
		}
	}
	return noted
}

// recalling takes an entry that was never asked about as found, so that its call counts as having run.
func (k *Kept) recalling(lookups map[string]contract.Lookup) map[string]contract.Lookup {
	recalled := map[string]contract.Lookup{}
	for name := range lookups {
		recalled[name] = func(entry *value.Value) (bool, error) {
			found, asked := k.looked[[2]string{name, entry.JSON()}]
			return found || !asked, nil
		}
	}
	return recalled
}
