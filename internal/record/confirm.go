package record

import (
	"context"
	"errors"

	"github.com/callpact/callpact/internal/confirm"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/recorder"
)

// Confirm is Run, after which both sides are asked again about the cases that got worse.
// Without a model to record, it takes every run as it is.
func Confirm(ctx context.Context, con *console.Console, dir string, options confirm.Options) error {
	options.Recording.Afresh = true
	done, err := recordStale(ctx, con, dir, options.Recording)
	if errors.Is(err, recorder.ErrNoModel) {
		done, err = &summary{}, nil
	}
	if done == nil {
		return err
	}
	if options.Recording.Model != "" {
		for _, run := range done.runs {
			options.Models = append(options.Models, run.Model)
		}
	}
	meter := &progress{log: con.Log, status: con.StatusLine()}
	options.Recording.Notice = meter.notice
	options.Progress = func(line string) { meter.print(func() { con.Log.Line("%s", line) }) }
	var results confirm.Results
	if err == nil {
		results, err = confirm.Run(ctx, dir, options)
	}
	if con.JSON {
		return errors.Join(err, con.WriteJSON(done.value().With("confirm", results.Value())))
	}
	done.print(con.Out)
	if err == nil || len(results.Runs) > 0 {
		results.Print(con.Out)
	}
	return err
}
