// Package accept writes a replay's verdicts to the goldens, and says what it took.
package accept

import (
	"context"
	"os"
	"slices"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

// Manner says which changes are taken. By default, all are.
type Manner struct {
	// Interactive asks a person, and OnlyFlaky leaves every case that has a change other than by chance.
	Interactive, OnlyFlaky bool
}

// Run replays the workspace at dir, and accepts each change that may be, or those that a person picks.
func Run(
	ctx context.Context,
	con *console.Console,
	dir string,
	options golden.Options,
	manner Manner,
) (outcome.Status, error) {
	options.Accepting = true
	gate, err := golden.Replay(ctx, dir, options)
	if err != nil {
		return outcome.Failed, err
	}
	person := newReview(ctx, con)
	choose := func(run *outcome.Run, ids []string, index int) (bool, error) {
		if manner.OnlyFlaky && !run.IsFlaky(ids[index]) {
			return false, nil
		} else if manner.Interactive {
			return person.choose(run, ids, index)
		}
		return true, nil
	}
	shown := gate.Concealed()
	runs, err := write(gate, shown, choose)
	if err != nil {
		return outcome.Failed, err
	}
	status := statusOf(shown)
	if con.JSON {
		return status, report.WriteJSON(con.Stdout(), document(shown, runs, status))
	}
	for _, run := range runs {
		run.print(con.Out)
	}
	report.Held(con.Out, shown)
	return status, nil
}

// chooser decides on one of a run's Acceptable cases, by its index. It is given the run as it may be shown.
type chooser func(run *outcome.Run, ids []string, index int) (bool, error)

// acceptedRun is what was taken of one run, as it may be shown.
type acceptedRun struct {
	*outcome.Run
	cases []string
	// refreshed says that the basis file changed.
	refreshed bool
}

func write(gate *golden.Gate, shown *outcome.Report, choose chooser) (runs []acceptedRun, err error) {
	bases := make([]string, len(gate.Runs))
	for i, run := range gate.Runs {
		bases[i] = basisText(run)
	}
	err = gate.Accept(func(_, _ string, changed []string) (chosen []string, err error) {
		run := acceptedRun{Run: shown.Runs[len(runs)]}
		ids := run.Acceptable()
		for i, id := range ids {
			taken, err := choose(run.Run, ids, i)
			if err != nil {
				return nil, err
			}
			if taken {
				chosen = append(chosen, changed[i])
				run.cases = append(run.cases, id)
			}
		}
		runs = append(runs, run)
		return chosen, nil
	})
	for i := range runs {
		runs[i].refreshed = basisText(gate.Runs[i]) != bases[i]
	}
	return runs, err
}

// basisText returns a run's basis file as it stands, or "" if there is none.
func basisText(run *outcome.Run) string {
	text, _ := os.ReadFile(run.Plan.Workspace.Path(workspace.BasisName(run.Golden)))
	return string(text)
}

// statusOf counts only what could not be taken, since changes are what accept is for.
func statusOf(result *outcome.Report) outcome.Status {
	status := outcome.Clean
	for _, run := range result.Runs {
		if own := run.Status(); own != outcome.Differs || len(run.Unacceptable) > 0 {
			status = outcome.Worst(status, own)
		}
	}
	if slices.ContainsFunc(result.Unrecorded, func(gap outcome.Unrecorded) bool { return len(gap.Cases) > 0 }) {
		status = outcome.Worst(status, outcome.Stale)
	}
	return status
}

func document(result *outcome.Report, runs []acceptedRun, status outcome.Status) *value.Value {
	replayed := report.Value(result)
	for i, run := range runs {
		entry := replayed.Get("runs").At(i)
		*entry = *entry.Without("exit").With("accepted", value.NewStrings(run.cases))
	}
	return replayed.With("exit", value.NewInt(int(status)))
}

func (r acceptedRun) print(s *terminal.Screen) {
	heading := terminal.Bold.Sprintf("%s  %s", r.Suite.Name, report.Label(&r.Figures))
	accepted := terminal.Count(len(r.cases), "case")
	switch skipped := len(r.Acceptable()) - len(r.cases); {
	case skipped > 0:
		s.Line("%s  accepted %s, skipped %d", heading, accepted, skipped)
	case len(r.cases) > 0:
		s.Line("%s  accepted %s into %s", heading, accepted, r.Golden)
	case r.WrongTally:
		s.Line("%s  corrected the tally of %s", heading, r.Golden)
	case r.refreshed:
		s.Line("%s  no verdict changed; updated the fingerprints in %s", heading, workspace.BasisName(r.Golden))
	default:
		s.Line("%s  nothing to accept", heading)
	}
}
