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
	names = slices.DeleteFunc(names, func(name string) bool {
		_, shadowed := shadow.Split(name)
		return shadowed != "" || !playback.Selects(models, name)
	})
	return replay.SurveyTests(ctx, s, names)
}

func addTests(ctx context.Context, report *outcome.Report, s *playback.Suite, options Options) error {
	if !s.HasTests() {
		return nil
	}
	if !options.NoExec {
		found, err := surveyTests(ctx, s, options.Models)
		if err = errors.Join(err, found.Failures); err != nil {
			return err
		}
		if left := slices.DeleteFunc(found.NotRun, func(id string) bool { return !suite.Matches(options.Cases, id) }); len(left) > 0 {
			const shown = 5
			message := fmt.Sprintf("recorded tests were skipped or left out (%d), so only their recordings were judged: %s", len(left), strings.Join(left[:min(shown, len(left))], ", "))
			report.Notices = append(report.Notices, outcome.Notice{Kind: outcome.Warning, Message: message, Place: s.Spots["tests"].Place()})
		}
	}
	if len(s.Cases) == 0 {
		return s.Spots["tests"].Errorf("no test is recorded or asked a model, so nothing was checked; let the tests' clients take their base URL from the environment, and run: callpact record %s", s.Name)
	}
	return nil
}
