package golden

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// surveyTests runs the suite's tests against the selected runs, if it has tests.
func surveyTests(ctx context.Context, s *playback.Suite, models []string) (replay.TestSurvey, error) {
	if !s.HasTests() {
		return replay.TestSurvey{}, nil
	}
	names, err := s.RunNames()
	if err != nil {
		return replay.TestSurvey{}, err
	}
	all := slices.Clone(names)
	names = slices.DeleteFunc(names, func(name string) bool {
		isSwept := slices.Contains(all, shadow.SweepName(name)) && playback.Selects(models, shadow.SweepName(name))
		return shadow.Is(name) || !playback.Selects(models, name) && !isSwept
	})
	return replay.SurveyTests(ctx, s, names)
}

// addTests runs a suite's tests, and refuses a suite of tests that has nothing to check.
func (g *replaying) addTests(ctx context.Context, s *playback.Suite) error {
	if !s.HasTests() {
		return nil
	}
	if !g.options.NoExec {
		found, err := surveyTests(ctx, s, g.options.Models)
		if err := errors.Join(err, found.Failures); err != nil {
			return err
		}
		g.warnOfLeftOut(s, found.NotRun)
	}
	if len(s.Cases) == 0 {
		return s.Spots["tests"].Errorf("no test is recorded or asked a model, so nothing was checked; "+
			"let the tests' clients take their base URL from the environment, and run: callpact record %s", s.Name)
	}
	return nil
}

func (g *replaying) warnOfLeftOut(s *playback.Suite, ids []string) {
	const shown = 5
	ids = slices.DeleteFunc(ids, func(id string) bool { return !suite.Matches(g.options.Cases, id) })
	if len(ids) == 0 {
		return
	}
	message := fmt.Sprintf("recorded tests were left out (%d), so only their recordings were judged: %s",
		len(ids), strings.Join(ids[:min(shown, len(ids))], ", "))
	g.notice(outcome.Notice{Kind: outcome.Warning, Message: message, Place: s.Spots["tests"].Place()})
}
