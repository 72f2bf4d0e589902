package refresh

import (
	"context"
	"errors"
	"path"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

// Run refreshes the named suites, or all, of the workspace at dir. withTools also takes their servers' lists.
// One that fails spares no other.
func Run(ctx context.Context, con *console.Console, dir string, typed []string, withTools bool) error {
	w, err := workspace.Open(dir)
	if err != nil {
		return err
	}
	names, err := w.Resolve(typed)
	var outcomes snapshots
	for _, name := range names {
		folder := path.Join(workspace.Cases, name)
		s, fault := suite.LoadCommands(w.Path(folder), folder)
		if fault != nil {
			err = errors.Join(err, fault)
			continue
		}
		outcomes = append(outcomes, Catalogs(ctx, w, s)...)
		if withTools {
			outcomes = append(outcomes, Tools(ctx, w, s)...)
		}
	}
	for _, o := range outcomes {
		for _, warning := range o.Warnings {
			con.Log.Line("%s: %s", o.File, warning)
		}
		err = errors.Join(err, o.Err)
	}
	if len(outcomes) == 0 && err == nil && !con.JSON {
		con.Out.Line("No catalog has a `command`, so there is nothing to refresh.")
	}
	return errors.Join(err, con.Show(outcomes))
}

// snapshots is what became of all the files.
type snapshots []Outcome

// Print prints those that were refreshed.
func (list snapshots) Print(s *terminal.Screen) {
	for _, o := range list {
		if o.Err != nil {
			continue
		}
		s.Line("%s  lists %d", terminal.Bold.Sprintf("%s", o.File), o.Entries)
		if len(o.Added) > 0 {
			s.Line("  %s %s", terminal.Green.Sprintf("added"), terminal.Some(o.Added))
		}
		if len(o.Removed) > 0 {
			s.Line("  %s %s", terminal.Red.Sprintf("removed"), terminal.Some(o.Removed))
		}
	}
}

// Value returns them all as JSON.
func (list snapshots) Value() *value.Value {
	return value.NewObject("snapshots", value.Map(list, func(o Outcome) *value.Value {
		return value.NewObject(
			"suite", o.Suite,
			"file", o.File,
			"refreshed", o.Err == nil,
			"entries", o.Entries,
			"added", o.Added,
			"removed", o.Removed,
		)
	}))
}
