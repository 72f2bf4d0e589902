package show

import (
	"cmp"
	"math"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
)

var originLabels = map[string]string{transcript.Scripted: " (scripted)", transcript.Imported: " (imported)"}

// Print prints the conversation in full.
func (r Recording) Print(s *terminal.Screen) {
	heading := terminal.Bold.Sprintf("%s  %s  %s", r.Suite, r.Model+originLabels[r.Origin], r.Key.Case)
	s.Line("%s  %s", heading, report.State(r.Bucket))
	s.Line(
		"  %s",
		terminal.Faint.Sprintf("%s, %d+%d tokens, %d ms", r.Path, r.InputTokens, r.OutputTokens, r.ElapsedMS),
	)
	for _, message := range r.Opening {
		message.print(s)
	}
	for i, turn := range r.Turns {
		turn.print(s, i+1)
	}
	r.Closing.print(s)
	s.Block("  source| ", r.Log)
	r.printOutcome(s)
}

func (r Recording) printOutcome(s *terminal.Screen) {
	if r.ReachedMaxTurns {
		s.Line("  %s", terminal.Yellow.Sprintf(report.StoppedByMaxTurns))
	}
	if r.Expectation != nil {
		s.Line("  expectation %s", report.State(r.Expectation.Name()))
		for _, miss := range r.Expectation.Misses {
			s.Line("    %s", report.FindingLine(miss))
		}
	}
	for _, cause := range r.Stale {
		s.Line("  %s %s", terminal.Yellow.Sprintf("stale:"), report.Placed(cause.What, cause.Spot))
		for _, line := range cause.Diff {
			s.Line("    %s", line)
		}
	}
}

func (m Message) print(s *terminal.Screen) { s.Block("  "+m.Role+"| ", m.Text) }

func (t Turn) print(s *terminal.Screen, number int) {
	t.Logged.print(s)
	if t.Opening != nil && *t.Opening != t.Logged {
		t.Opening.print(s)
	}
	s.Line("  %s", terminal.Faint.Sprintf("turn %d", number))
	if t.Trial != nil {
		s.Line("    %s", terminal.Yellow.Sprintf("%s", t.Trial))
	}
	if t.Exchange != nil {
		s.Block("    request| ", t.Exchange.Request.JSON())
		s.Block("    response| ", t.Exchange.Body)
	}
	s.Block("    model| ", t.Text)
	if t.Error != "" {
		s.Line("    %s  %s", report.State(judge.ProviderError), t.Error)
	}
	t.printCalls(s)
	if line := report.EndingLine(t.Ending); line != "" {
		s.Line("    %s", terminal.Yellow.Sprintf("%s", line))
	} else if len(t.Calls) == 0 && t.Error == "" && strings.TrimSpace(t.Text) == "" {
		s.Line("    %s", terminal.Yellow.Sprintf("the reply is empty"))
	}
}

func (t Turn) printCalls(s *terminal.Screen) {
	for i, call := range t.Calls {
		s.Line("    %s  %s", report.State(call.Bucket), call.Written(math.MaxInt))
		for _, attempt := range t.Attempts[i] {
			s.Line("      result %s", attempt.Without("elapsed_ms").JSON())
		}
		report.Judgement(s, "      ", call)
	}
	if t.Structured != nil {
		s.Line("    %s  %s", report.State(t.Structured.Bucket), t.Structured.Tool)
		report.Judgement(s, "      ", *t.Structured)
	}
}

// Value returns the conversation as JSON.
func (r Recording) Value() *value.Value {
	return value.NewObject(
		"suite", r.Suite,
		"model", r.Model,
		"origin", r.Origin,
		"case", r.Key.Case,
		"sample", r.Key.Sample,
		"transcript", r.Path,
		"prompt", r.Prompt,
		"bucket", r.Bucket,
		"ending", report.EndingValue(r.Ending),
		"reached_max_turns", r.ReachedMaxTurns,
		"turns", value.Map(r.Turns, Turn.value),
		"answer", report.AnswerValue(r.Final),
		"source", value.UnlessZero(r.Log),
		"expectation", value.UnlessZero(r.Expectation.Name()),
		"misses", value.Map(cmp.Or(r.Expectation, &judge.Outcome{}).Misses, report.FindingValue),
		"input_tokens", r.InputTokens,
		"output_tokens", r.OutputTokens,
		"elapsed_ms", r.ElapsedMS,
		"stale", value.Map(r.Stale, func(cause playback.Cause) *value.Value {
			return value.NewObject("cause", cause.What, "diff", cause.Diff)
		}),
	)
}

func (t Turn) value() *value.Value {
	calls := value.Map(t.Calls, report.CallValue)
	for i := range calls.Kids {
		calls.Kids[i] = *calls.Kids[i].With("attempts", &value.Value{Kind: value.Array, Kids: t.Attempts[i]})
	}
	turn := value.NewObject(
		"user", value.UnlessZero(t.Logged.Text),
		"text", t.Text,
		"error", value.UnlessZero(t.Error),
		"ending", report.EndingValue(t.Ending),
		"calls", calls,
		"answer", report.AnswerValue(t.Structured),
	)
	if t.Opening != nil {
		turn = turn.With("user", value.NewString(t.Opening.Text))
	}
	if x := t.Exchange; x != nil {
		turn = playback.Overlay(turn, value.NewObject("request", x.Request, "status", x.Status, "body", x.Body))
	}
	return turn
}
