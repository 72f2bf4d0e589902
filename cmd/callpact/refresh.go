package main

import (
	"context"
	"errors"
	"path"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/refresh"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

var refreshVerb = verb{
	name: "refresh", arguments: "[SUITE...]", summary: "Run the catalogs' commands, and rewrite their snapshot files.", example: "callpact refresh robot-ops",
	define: func(in *invocation) action {
		withTools := in.Bool("tools", false, "also rewrite the tools_from file of a suite with a server, from that server's list")
		return func(ctx context.Context, args []string) (outcome.Status, error) {
			w, err := in.workspace()
			if err != nil {
				return outcome.Failed, err
			}
			names, err := w.Resolve(args)
			var outcomes []refresh.Outcome
			for _, name := range names {
				folder := path.Join(workspace.Cases, name)
				s, fault := suite.LoadCommands(w.Path(folder), folder)
				if err = errors.Join(err, fault); fault != nil {
					continue
				}
				fresh := refresh.Catalogs(ctx, w, s)
				if *withTools {
					fresh = append(fresh, refresh.Tools(ctx, w, s)...)
				}
				for _, o := range fresh {
					o.Err = redact.New(nil, s.Redact).Error(o.Err)
					outcomes = append(outcomes, o)
				}
			}
			return reportRefresh(in, outcomes, err)
		}
	},
}

func reportRefresh(in *invocation, outcomes []refresh.Outcome, err error) (outcome.Status, error) {
	for _, o := range outcomes {
		for _, warning := range o.Warnings {
			in.log.Line("%s: %s", o.File, warning)
		}
		if err = errors.Join(err, o.Err); o.Err != nil || in.wantsJSON() {
			continue
		}
		in.out.Line("%s  lists %d", terminal.Bold.Sprintf("%s", o.File), o.Entries)
		if len(o.Added) > 0 {
			in.out.Line("  %s %s", terminal.Green.Sprintf("added"), terminal.Some(o.Added))
		}
		if len(o.Removed) > 0 {
			in.out.Line("  %s %s", terminal.Red.Sprintf("removed"), terminal.Some(o.Removed))
		}
	}
	if in.wantsJSON() {
		_, failed := in.finishJSON(outcome.Clean, value.NewObject("snapshots", value.Map(outcomes, func(o refresh.Outcome) *value.Value {
			return value.NewObject("suite", o.Suite, "file", o.File, "refreshed", o.Err == nil, "entries", o.Entries, "added", o.Added, "removed", o.Removed)
		})))
		return outcome.Clean, errors.Join(err, failed)
	}
	if len(outcomes) == 0 && err == nil {
		in.out.Line("No catalog has a `command`, so there is nothing to refresh.")
	}
	return outcome.Clean, err
}
