package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

var showVerb = verb{
	name: "show", arguments: "[SUITE] CASE", summary: "Print one case in full, for each model.", example: "callpact show robot-ops go-to-roof --raw",
	define: func(in *invocation) action {
		var models, globs []string
		in.StringArrayVar(&models, "model", nil, "only this `model`, or those that match a glob (repeatable)")
		in.caseFlag(&globs)
		raw := in.Bool("raw", false, "add each request and response as it travelled")
		return func(ctx context.Context, args []string) (outcome.Status, error) {
			if len(globs) == 0 && len(args) > 0 {
				args, globs = args[:len(args)-1], args[len(args)-1:]
			}
			if len(globs) == 0 {
				return outcome.Failed, errors.New("no case is named; give one, as in: callpact show SUITE CASE")
			}
			shown, err := findShown(ctx, in, args, models, globs)
			if err != nil {
				return outcome.Failed, err
			}
			for i := range shown {
				shown[i].Raw = *raw
			}
			return finishSections(in, "cases", shown)
		}
	},
}

func findShown(ctx context.Context, in *invocation, typed, models, globs []string) (shown []report.Shown, err error) {
	suites, err := cases.Select(in.dir, typed, globs)
	for _, s := range suites {
		err = errors.Join(err, s.Each(func(run *playback.Run, slot playback.Slot) error {
			if !playback.Selects(models, run.Name) || !suite.Matches(globs, slot.Case.ID) {
				return nil
			}
			played, err := replay.PlaySlot(ctx, run, slot, replay.Options{NoExec: true})
			if err == nil {
				shown = append(shown, report.Shown{Run: run, Slot: slot, Played: played})
			}
			return err
		}))
	}
	if err == nil && len(shown) == 0 {
		err = fmt.Errorf("no selected model has a transcript for %s; check --model against what replay lists, or record one with: callpact record --model MODEL --case %s", strings.Join(globs, ", "), globs[0])
	}
	return shown, err
}
