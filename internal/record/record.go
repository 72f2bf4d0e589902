// Package record runs the recorder for a person: it shows progress, and says what was recorded.
package record

import (
	"context"
	"errors"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/recorder"
)

// Run records what is missing or stale in the workspace at dir, or with DryRun only lists it.
func Run(ctx context.Context, con *console.Console, dir string, options recorder.Options) error {
	done, err := recordStale(ctx, con, dir, options)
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
