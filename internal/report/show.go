package report

import (
	"cmp"
	"math"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Shown is one transcript, for `show`.
type Shown struct {
	Run  *playback.Run
	Slot playback.Slot
	*playback.Played
	// Raw adds each request and response as it travelled.
	Raw bool
}

// turn returns the index of an answer's turn in the transcript, or -1 for a log. History comes first.
func (c Shown) turn(answer int) int {
	return max(-1, len(c.Transcript.Turns)-len(c.Verdict.Answers)+answer)
}

func (c Shown) attempts(answer, call int) []value.Value {
	if turn := c.turn(answer); turn >= 0 && c.Transcript.Turns[turn].Context.Suite != nil {
		return c.Transcript.Turns[turn].Attempts(call)
	}
	return value.NewArray(c.Verdict.Answers[answer].Calls[call].Result.Value()).Kids
}

// loggedUserTurns returns what the user of a log said before each answer, counted from 0, and after the last.
func (c Shown) loggedUserTurns() map[int]string {
	said := map[int]string{}
	for _, e := range c.Verdict.Conversation.Events {
		if e.Kind == conversation.User && (c.Transcript.Log != "" || c.Run.HasTests() || c.Transcript.Shadow != nil && e.Turn > 1) {
			said[e.Turn-1] = strings.TrimPrefix(said[e.Turn-1]+"\n"+e.Text, "\n")
		}
	}
	return said
}

// userTurn returns what the user said, counted from 0. Where the transcript does not hold that, the case does.
func (c Shown) userTurn(index int) string {
	for _, task := range []*value.Value{c.Transcript.Task, c.Run.Task(c.Slot.Case, false)} {
		said := spokenMessage(task.Get("turns").At(index - 1))
		if index == 0 {
			said = spoken(task.Get("prompt").Str(), task.Get("parts"))
		}
		if said != "" {
			return said
		}
	}
	return ""
}

// Print prints the conversation in full.
func (c Shown) Print(s *terminal.Screen) {
	t, judged := c.Transcript, c.Verdict
	model := c.Run.Name + map[string]string{transcript.Scripted: " (scripted)", transcript.Imported: " (imported)"}[t.Origin]
	s.Line("%s  %s", terminal.Bold.Sprintf("%s  %s  %s", c.Run.Suite.Name, model, c.Slot.Case.ID), State(judged.Bucket))
	s.Line("  %s", terminal.Faint.Sprintf("%s, %d+%d tokens, %d ms", c.Run.Store.NameOf(c.Run.Folder, c.Slot.File), judged.InputTokens, judged.OutputTokens, judged.ElapsedMS))
	for _, message := range t.Task.Get("earlier").Items() {
		s.Block("  "+message.Get("role").Str()+"| ", spokenMessage(&message))
	}
	if t.Log == "" {
		s.Block("  user| ", c.userTurn(0))
	}
	said := c.loggedUserTurns()
	for i, answer := range judged.Answers {
		s.Block("  user| ", said[i])
		if opens(judged.Answers, i) {
			s.Block("  user| ", c.userTurn(answer.UserTurn))
		}
		s.Line("  %s", terminal.Faint.Sprintf("turn %d", i+1))
		if at := c.turn(i); c.Raw && at >= 0 {
			s.Block("    request| ", t.Request(at).JSON())
			s.Block("    response| ", t.Turns[at].Body)
		}
		s.Block("    model| ", answer.Text)
		if answer.Error != "" {
			s.Line("    %s  %s", State(judge.ProviderError), answer.Error)
		}
		for j, call := range answer.Calls {
			s.Line("    %s  %s", State(call.Bucket), call.Written(math.MaxInt))
			for _, attempt := range c.attempts(i, j) {
				s.Line("      result %s", attempt.Without("elapsed_ms").JSON())
			}
			Judgement(s, "      ", call)
		}
		if structured := answer.Structured; structured != nil {
			s.Line("    %s  %s", State(structured.Bucket), structured.Tool)
			Judgement(s, "      ", *structured)
		}
		if line := EndingLine(answer.Ending); line != "" {
			s.Line("    %s", terminal.Yellow.Sprintf("%s", line))
		} else if len(answer.Calls) == 0 && answer.Error == "" && strings.TrimSpace(answer.Text) == "" {
			s.Line("    %s", terminal.Yellow.Sprintf("the reply is empty"))
		}
	}
	if s.Block("  user| ", said[len(judged.Answers)]); c.Raw {
		s.Block("  source| ", t.Log)
	}
	if c.Run.ReachedMaxTurns(t) {
		s.Line("  %s", terminal.Yellow.Sprintf(stoppedByMaxTurns))
	}
	if outcome := judged.Expectation; outcome != nil {
		s.Line("  expectation %s", State(outcome.Name()))
		for _, miss := range outcome.Misses {
			s.Line("    %s", FindingLine(miss))
		}
	}
	for _, cause := range c.Stale {
		s.Line("  %s %s", terminal.Yellow.Sprintf("stale:"), placed(cause.What, cause.Spot))
		for _, diff := range cause.Diff {
			s.Line("    %s", diff)
		}
	}
}

// Value returns the conversation as JSON.
func (c Shown) Value() *value.Value {
	t, judged := c.Transcript, c.Verdict
	turns, said := value.NewArray(), c.loggedUserTurns()
	var source *value.Value
	if c.Raw {
		source = value.UnlessZero(t.Log)
	}
	for i, answer := range judged.Answers {
		calls := value.Map(answer.Calls, CallValue)
		for j := range calls.Kids {
			calls.Kids[j] = *calls.Kids[j].With("attempts", &value.Value{Kind: value.Array, Kids: c.attempts(i, j)})
		}
		turn := value.NewObject("user", value.UnlessZero(said[i]), "text", answer.Text, "error", value.UnlessZero(answer.Error), "ending", EndingValue(answer.Ending), "calls", calls, "answer", AnswerValue(answer.Structured))
		if opens(judged.Answers, i) {
			turn = turn.With("user", value.NewString(c.userTurn(answer.UserTurn)))
		}
		if at := c.turn(i); c.Raw && at >= 0 {
			turn = playback.Overlay(turn, value.NewObject("request", t.Request(at), "status", t.Turns[at].Status, "body", t.Turns[at].Body))
		}
		turns.Kids = append(turns.Kids, *turn)
	}
	return value.NewObject(
		"suite", c.Run.Suite.Name, "model", c.Run.Name, "origin", t.Origin, "case", c.Slot.Case.ID, "sample", c.Slot.Sample,
		"transcript", c.Run.Store.NameOf(c.Run.Folder, c.Slot.File), "prompt", cmp.Or(t.Task.Get("prompt").Str(), c.Run.Redactor.Text(c.Slot.Case.Prompt)),
		"bucket", judged.Bucket, "ending", EndingValue(judged.Ending()), "reached_max_turns", c.Run.ReachedMaxTurns(t),
		"turns", turns, "answer", AnswerValue(judged.Final()), "source", source, "expectation", value.UnlessZero(judged.Expectation.Name()),
		"misses", value.Map(cmp.Or(judged.Expectation, &judge.Outcome{}).Misses, FindingValue),
		"input_tokens", judged.InputTokens, "output_tokens", judged.OutputTokens, "elapsed_ms", judged.ElapsedMS,
		"stale", value.Map(c.Stale, func(cause playback.Cause) *value.Value {
			return value.NewObject("cause", cause.What, "diff", cause.Diff)
		}),
	)
}
