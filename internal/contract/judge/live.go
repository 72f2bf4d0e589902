package judge

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// Live returns the judge of a conversation that a running program hands over with Take.
func Live(c *contract.Contract, options Options) *Judge {
	j := New(c, &conversation.Conversation{}, options)
	j.live = true
	return j
}

// Take adds further events, and returns the verdicts on all their calls.
func (j *Judge) Take(events ...conversation.Event) (calls []Call, err error) {
	answers, err := j.takeAll(events)
	for _, answer := range answers {
		calls = append(calls, answer.Calls...)
	}
	return calls, err
}

// Recall adds events whose verdicts nobody is shown, so it finds only what decides whether a call was refused.
func (j *Judge) Recall(events []conversation.Event) error {
	j.isRecalling = true
	defer func() { j.isRecalling = false }()
	j.verdict.Answers = slices.Grow(j.verdict.Answers, len(events)/2)
	_, err := j.takeAll(events)
	return err
}

func (j *Judge) takeAll(events []conversation.Event) ([]Answer, error) {
	j.verdict.Conversation.Add(events...)
	answers, err := j.Advance()
	j.options.Sightings.Add(answers...)
	return answers, cmp.Or(err, j.options.Sightings.Slips())
}

// TakeLast adds a whole conversation, and returns the verdicts on the calls of its last reply.
// Live catalogs are asked about an earlier call only where its verdict decides what came of it.
func (j *Judge) TakeLast(events []conversation.Event) ([]Call, error) {
	last := LastReply(events)
	lookups := j.options.Lookups
	// A result that quotes the finding then still reads as a refusal.
	unasked := answeringAlways(lookups, false)
	for i, e := range events[:last] {
		j.options.Lookups = lookups
		if isSettled(len(e.Calls), events[i+1:]) {
			j.options.Lookups = unasked
		}
		if _, err := j.Take(e); err != nil {
			return nil, err
		}
	}
	j.options.Lookups = lookups
	return j.Take(events[last:]...)
}

// LastReply returns where the model last began to speak. One reply may stand as several messages.
func LastReply(events []conversation.Event) int {
	start := len(events)
	for i, e := range slices.Backward(events) {
		switch {
		case e.Kind == conversation.Assistant:
			start = i
		case e.Kind != conversation.System && start < len(events):
			return start
		}
	}
	return start
}

// isSettled reports whether the results of a reply's calls tell what came of them, whatever their verdicts.
func isSettled(calls int, after []conversation.Event) bool {
	isOpen := func(e conversation.Event) bool {
		return e.Kind != conversation.ToolResult || opensAsRefusal(e.Text)
	}
	return len(after) >= calls && !slices.ContainsFunc(after[:calls], isOpen)
}

// answeringAlways stands in for live catalogs that are not to be asked.
func answeringAlways(lookups map[string]contract.Lookup, found bool) map[string]contract.Lookup {
	standIns := make(map[string]contract.Lookup, len(lookups))
	for name := range lookups {
		standIns[name] = func(*value.Value) (bool, error) { return found, nil }
	}
	return standIns
}

// Under returns the judge of the same conversation by another contract. It is the same judge for the same contract.
// Live catalogs are not asked about the past again.
func (j *Judge) Under(c *contract.Contract, options Options) (*Judge, error) {
	if j.contract == c {
		return j, nil
	}
	fresh := New(c, j.verdict.Conversation, options)
	fresh.live = true
	// A call then counts as having run, unless its result says otherwise.
	fresh.options.Lookups = answeringAlways(options.Lookups, true)
	_, err := fresh.Advance()
	fresh.options.Lookups = options.Lookups
	return fresh, err
}

// Events returns all that it has been given.
func (j *Judge) Events() []conversation.Event { return j.verdict.Conversation.Events }
