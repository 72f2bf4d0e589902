// Package record runs the recorder for a person: it shows progress, and says what was recorded.
package record

import (
	"context"
	"errors"
	"slices"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/recorder"
)

// Run records what is missing or stale in the workspace at dir, or with DryRun only lists it.
func Run(ctx context.Context, con *console.Console, dir string, options recorder.Options) error {
	record := recordStale
	if options.Faults {
		record = recordSweep
	}
	done, err := record(ctx, con, dir, options)
	if done == nil {
		return err
	}
	if con.JSON {
		return errors.Join(err, con.WriteJSON(done.value()))
	}
	done.print(con.Out)
	if err == nil && done.keptAny() {
		con.Out.Line("See the verdicts with: callpact replay")
	}
	return err
}

// recordStale gives no summary if it could not begin.
func recordStale(ctx context.Context, con *console.Console, dir string, options recorder.Options) (*summary, error) {
	meter := &progress{log: con.Log, status: con.StatusLine()}
	options.Notice = meter.notice
	done := &summary{dryRun: options.DryRun}
	if options.DryRun {
		done.costs = shadow.Costs{}
	}
	var err error
	done.runs, err = recorder.Plan(shadow.WithCosts(ctx, done.costs), dir, options)
	if err != nil {
		return nil, err
	}
	if !options.DryRun {
		err = done.explain(recordAll(ctx, done.runs, meter))
	}
	return done, err
}

// recordSweep first brings the run up to date, since its sweep rests on it.
func recordSweep(ctx context.Context, con *console.Console, dir string, options recorder.Options) (*summary, error) {
	if options.Shadow != "" || options.Model == suite.ScriptModel || shadow.Is(options.Model) {
		return recordStale(ctx, con, dir, options)
	}
	under := options
	under.Faults = false
	under.Force = false
	under.Samples = 0
	first, err := recordStale(ctx, con, dir, under)
	if err != nil {
		return first, err
	}
	first.runs = slices.DeleteFunc(first.runs, func(run *recorder.Run) bool { return len(run.Tasks) == 0 })
	if options.DryRun && len(first.runs) > 0 {
		con.Log.Line("The sweep's cost is known once these are recorded.")
		return first, nil
	}
	done, err := recordStale(ctx, con, dir, options)
	if done != nil {
		done.runs = append(first.runs, done.runs...)
	}
	return done, err
}

func recordAll(ctx context.Context, runs []*recorder.Run, meter *progress) error {
	for _, run := range runs {
		meter.begin(run)
		err := run.Record(ctx, meter.done)
		meter.end()
		if err != nil {
			return err
		}
	}
	return nil
}

func keyOf(task *recorder.Task) goldenfile.Key {
	return goldenfile.Key{Case: task.Case, Sample: task.Sample}
}
