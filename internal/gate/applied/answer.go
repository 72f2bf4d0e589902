package applied

import (
	"github.com/callpact/callpact/internal/contract/judge"
)

// answers is what the recordings show of structured answers.
type answers struct {
	seen bool
	// fits is set once some request's schema declares all the fields that the suite names, and misfit says why one did
	// not.
	fits   bool
	misfit error
}

func (l *Ledger) addAnswers(verdict *judge.Verdict) {
	declared := l.suite.Answer
	if declared == nil || l.answers.fits || verdict.Final() == nil {
		return
	}
	l.answers.seen = true
	for _, e := range verdict.Conversation.Events {
		if e.Reply != nil && e.Reply.Format != nil && !l.answers.fits {
			compiled, _ := judge.Compile(*e.Reply.Format, l.suite.Formats) // one that cannot be used is reported where it is answered
			misfit := declared.CheckFields(compiled)
			// The same one is kept in whatever order the recordings come.
			l.answers.fits = misfit == nil
			if misfit != nil && (l.answers.misfit == nil || misfit.Error() < l.answers.misfit.Error()) {
				l.answers.misfit = misfit
			}
		}
	}
}

func (l *Ledger) answersAreOpen() bool {
	return l.suite.Answer != nil && !l.answers.fits
}

func (l *Ledger) checkAnswers(found *findings) {
	switch declared := l.suite.Answer; {
	case !l.answersAreOpen():
	case l.answers.misfit != nil:
		found.faults.Add(l.answers.misfit, declared.Spot)
	case !l.answers.seen && l.recordings > 0:
		found.warnings = append(
			found.warnings,
			declared.Spot.Errorf(
				"no recording holds a structured answer, so `answer` was never applied; give it a `schema`, or let the agent ask for one",
			),
		)
	}
}
