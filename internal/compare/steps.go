package compare

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Step is a place in a case where the two did not make the same calls.
type Step struct {
	Case string
	// Number is the turn that `show` gives it: the shadow's, if one of the two is a shadow.
	Number int
	// Replies are nil for a side whose conversation had ended.
	Replies [2]*judge.Answer
	// OtherTools is set unless only arguments differ.
	OtherTools bool
	Arguments  []Argument
}

// Argument is one that differs between two calls of the same tool.
type Argument struct {
	Tool string
	diff.Difference
}

// addSteps compares a case's replies: a shadow's with those that they stand for, and any others turn by turn.
func (c *Comparison) addSteps(pair [2]*outcome.Case, follows [2]bool) {
	answers := [2][]judge.Answer{pair[0].Detail.Answers, pair[1].Detail.Answers}
	for side := range pair {
		if follows[side] && pair[side].Stale {
			return // its steps may be another recording's
		} else if follows[side] {
			answers[1-side] = shadowedBy(pair[side].Detail.Conversation, answers[1-side])
		}
	}
	for i := range max(len(answers[0]), len(answers[1])) {
		step := Step{Case: pair[0].Case, Number: i + 1}
		var calls [2][]judge.Call
		for side := range answers {
			if i < len(answers[side]) {
				step.Replies[side] = &answers[side][i]
				calls[side] = slices.Clone(answers[side][i].Calls)
			}
		}
		if c.Steps++; step.differs(calls[0], calls[1]) {
			c.Differing = append(c.Differing, step)
		}
	}
}

// shadowedBy returns one answer for each reply of a shadow, made of those that it stands for.
func shadowedBy(shadow *conversation.Conversation, answers []judge.Answer) (joined []judge.Answer) {
	for _, e := range shadow.Events {
		if !e.IsShadow() {
			continue
		}
		whole := judge.Answer{Bucket: judge.NoCall}
		first := min(e.Reply.Shadows.First-1, len(answers))
		for _, answer := range answers[first:][:min(e.Reply.Shadows.Count, len(answers)-first)] {
			if whole.Error != "" { // the agent asked again
				whole = judge.Answer{Bucket: judge.NoCall}
			}
			whole.Bucket = judge.Earliest(whole.Bucket, answer.Bucket)
			whole.Error = answer.Error
			whole.Text = whole.Text + answer.Text
			whole.Calls = append(whole.Calls, answer.Calls...)
		}
		joined = append(joined, whole)
	}
	return joined
}

// differs notes how two replies' calls differ. Those of one reply were made at once, so their order does not count.
func (s *Step) differs(a, b []judge.Call) bool {
	take := func(matches func(judge.Call) bool) *judge.Call {
		i := slices.IndexFunc(b, matches)
		if i < 0 {
			return nil
		}
		taken := b[i]
		b = slices.Delete(b, i, i+1)
		return &taken
	}
	a = slices.DeleteFunc(a, func(call judge.Call) bool {
		return take(func(other judge.Call) bool {
			return other.Tool == call.Tool && value.Equal(other.Arguments, call.Arguments)
		}) != nil
	})
	for _, call := range a {
		other := take(func(other judge.Call) bool { return other.Tool == call.Tool })
		if other == nil {
			s.OtherTools = true
		} else if call.Arguments != nil && other.Arguments != nil {
			for _, difference := range diff.Differences(call.Arguments, other.Arguments) {
				s.Arguments = append(s.Arguments, Argument{call.Tool, difference})
			}
		}
	}
	s.OtherTools = s.OtherTools || len(b) > 0
	return len(a)+len(b) > 0
}

func (s Step) breaks(side int) bool {
	reply := s.Replies[side]
	return reply != nil && judge.Fails(reply.Bucket) && reply.Bucket != judge.ProviderError
}

func (s Step) what() string {
	if s.OtherTools {
		return "tools"
	}
	return "arguments"
}

func (c Comparison) printSteps(s *terminal.Screen) {
	if c.Steps == 0 {
		return
	}
	if s.Line(""); len(c.Differing) == 0 {
		s.Line("  tools and arguments are the same in %s", terminal.Count(c.Steps, "step"))
		return
	}
	var broken [2]int
	for _, step := range c.Differing {
		for side := range broken {
			if step.breaks(side) {
				broken[side]++
			}
		}
	}
	s.Line(
		"  %s; A breaks the contract in %d of those, B in %d",
		terminal.Bold.Sprintf(
			"the calls differ in %d of %s",
			len(c.Differing), terminal.Count(c.Steps, "step"),
		),
		broken[0],
		broken[1],
	)
	for _, step := range c.Differing {
		s.Line("")
		s.Line("  %s  step %d  other %s", terminal.Bold.Sprintf("%s", step.Case), step.Number, step.what())
		printReply(s, "A", step.Replies[0])
		printReply(s, "B", step.Replies[1])
		for _, argument := range step.Arguments {
			s.Line("    %s: %s", argument.Tool, argument.Difference)
		}
	}
}

func printReply(s *terminal.Screen, letter string, reply *judge.Answer) {
	const width = 100
	if reply == nil {
		s.Line("    %s  %s", letter, terminal.Faint.Sprintf("the conversation had ended"))
		return
	}
	if len(reply.Calls) == 0 {
		s.Line(
			"    %s  %s  %s",
			letter, report.State(reply.Bucket), value.Quote(value.Shorten(cmp.Or(reply.Error, reply.Text), width)),
		)
	}
	if reply.Structured != nil {
		report.Judgement(s, "         ", *reply.Structured)
	}
	for _, call := range reply.Calls {
		s.Line("    %s  %s  %s", letter, report.State(call.Bucket), call.Written(width))
		for _, finding := range call.Findings {
			s.Line("         %s", report.FindingLine(finding))
		}
	}
}

func (s Step) value() *value.Value {
	reply := func(side int) *value.Value {
		answer := s.Replies[side]
		if answer == nil {
			return value.NewNull()
		}
		return value.NewObject(
			"bucket", answer.Bucket,
			"breaks_contract", s.breaks(side),
			"text", answer.Text,
			"error", value.UnlessZero(answer.Error),
			"calls", value.Map(answer.Calls, report.CallValue),
		)
	}
	return value.NewObject("case", s.Case, "step", s.Number, "differs", s.what(), "a", reply(0), "b", reply(1),
		"arguments", value.Map(s.Arguments, func(a Argument) *value.Value {
			return value.NewObject("tool", a.Tool, "path", a.Path, "a", a.Before, "b", a.After)
		}))
}
