package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/run/playback"
)

var showVerb = verb{
	name: "show", arguments: "[SUITE] CASE", summary: "Print one case in full, for each model.", example: "callpact show robot-ops go-to-roof --raw",
	define: func(in *invocation) action {
		var models, globs []string
		in.StringArrayVar(&models, "model", nil, "only this `model`, or those that match a glob (repeatable)")
		in.caseFlag(&globs)
		raw := in.Bool("raw", false, "add each request and response as it travelled")
		return func(ctx context.Context, args []string) (gate.Status, error) {
			if len(globs) == 0 && len(args) > 0 {
				args, globs = args[:len(args)-1], args[len(args)-1:]
			}
			if len(globs) == 0 {
				return gate.Failed, errors.New("no case is named; give one, as in: callpact show SUITE CASE")
			}
			shown, err := findShown(ctx, in, args, models, globs)
			if err != nil {
				return gate.Failed, err
			}
			for i := range shown {
				shown[i].Raw = *raw
			}
			return finishSections(in, "cases", shown)
		}
	},
}

func findShown(ctx context.Context, in *invocation, typed, models, globs []string) (shown []report.Shown, err error) {
	w, err := in.workspace()
	if err != nil {
		return nil, err
	}
	suites, err := gate.SelectSuites(w, typed, globs)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		err := playback.Open(w, s).Each(ctx, func(run string, c *suite.Case) bool {
			return playback.Selects(models, run) && suite.Matches(globs, c.ID)
		},
			func(run *playback.Run, slot playback.Slot, played playback.Played) {
				shown = append(shown, report.Shown{Run: run, Slot: slot, Played: played})
			})
		if err != nil {
			return nil, err
		}
	}
	if len(shown) == 0 {
		return nil, fmt.Errorf("no selected model has a transcript for %s; check --model against what replay lists, or record one with: callpact record --model MODEL --case %s", strings.Join(globs, ", "), globs[0])
	}
	return shown, nil
}
