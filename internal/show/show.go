// Package show prints single cases in full.
package show

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// Command is `callpact show`, with its flags.
type Command struct {
	Dir string
	// Suites are names or paths; Models and Cases are names or globs.
	Suites, Models, Cases []string
	// Raw adds each request and response as it travelled.
	Raw bool
}

// Run prints each transcript that is selected.
func (c Command) Run(ctx context.Context, con *console.Console) error {
	var shown []Recording
	suites, err := cases.Select(c.Dir, c.Suites, c.Cases)
	for _, s := range suites {
		err = errors.Join(err, s.Each(func(run *playback.Run, slot playback.Slot) error {
			if !playback.Selects(c.Models, run.Name) || !suite.Matches(c.Cases, slot.Case.ID) {
				return nil
			}
			played, err := replay.PlaySlot(ctx, run, slot, replay.Options{NoExec: true})
			if err == nil {
				shown = append(shown, reading{run, slot, played, c.Raw}.recording())
			}
			return err
		}))
	}
	if err != nil {
		return err
	}
	if len(shown) == 0 {
		const format = "no selected model has a transcript for %s; check --model against what replay lists, " +
			"or record one with: callpact record --model MODEL --case %s"
		return fmt.Errorf(format, strings.Join(c.Cases, ", "), c.Cases[0])
	}
	return con.Show(console.SectionsOf("cases", shown))
}
