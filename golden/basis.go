package golden

import (
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// causes holds a run's basis and today's parts. A replay without changes never needs either.
type causes struct {
	suite *suite.Suite
	// exit conceals the names of parts.
	exit  *redact.Exit
	basis func() goldenfile.Basis
	today func() *goldenfile.Parts
}

func newCauses(s *suite.Suite, from goldens, basisName string) *causes {
	read := func() goldenfile.Basis {
		if file, _ := from.read(basisName); file != nil { // one that cannot be read names no causes
			return goldenfile.ParseBasis(file)
		}
		return nil
	}
	exit := redact.New(nil, s.Redact).Exit()
	today := func() *goldenfile.Parts { return redact.Conceal(exit, partsOf(s)) }
	return &causes{suite: s, exit: exit, basis: sync.OnceValue(read), today: sync.OnceValue(today)}
}

// basisOf returns what a case's entry is made from today.
func (c *causes) basisOf(played *playback.Played, of *suite.Case) goldenfile.CaseBasis {
	answers, results := answersAndResults(played)
	basis := goldenfile.CaseBasis{
		Bytes:   played.Transcript.Fingerprint(),
		Answers: short(answers),
		Results: short(results),
		Parts:   c.today(),
	}
	if of.Expect != nil {
		basis.Expectation = short(of.Expect.Meaning.Canonical())
	}
	if of.Intent != nil {
		basis.Intent = short(of.Intent.Canonical())
	}
	return basis
}

// answersAndResults differ only where the model's calls do, and where the tools' results do.
func answersAndResults(played *playback.Played) (string, string) {
	var answers, results strings.Builder
	answers.WriteString(played.Transcript.OutsideTurns())
	unread := played.Verdict.Answers
	for _, turn := range played.Transcript.Turns {
		if turn.History {
			answers.WriteString(turn.Body)
			continue
		}
		answer := unread[0]
		unread = unread[1:]
		answers.WriteString(string(turn.Context.Style) + answer.Error)
		if turn.Context.Suite == nil { // the schemas are then part of the recording
			answers.WriteString(turn.Context.Request.Get("tools").Canonical())
		}
		for i, call := range answer.Calls {
			answers.WriteString(call.Tool + call.Raw + "\n")
			// As stored, so that reading a result in a better way is not taken for a new recording.
			attempts := value.Value{Kind: value.Array, Kids: turn.Attempts(i)}
			last := conversation.ResultOf(attempts.At(len(attempts.Kids) - 1))
			results.WriteString(last.Value().Without("elapsed_ms").Canonical())
		}
	}
	return answers.String(), results.String()
}

// short is a fingerprint that only has to tell two versions of one case apart.
func short(text string) string { return value.Hash(text)[:8] }
