package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// Command is `callpact compare`, with its flags and arguments.
type Command struct {
	Dir string
	// First and Second are the two models, as they were typed.
	First, Second string
	Suites, Cases []string
}

// Run compares the two on each suite that both have answered.
func (c Command) Run(ctx context.Context, con *console.Console) error {
	names, err := c.runNames()
	if err != nil {
		return err
	}
	replayed, err := golden.Replay(ctx, c.Dir, golden.Options{
		Suites:         c.Suites,
		Models:         slices.Concat(meanings(c.First, c.Second, names), meanings(c.Second, c.First, names)),
		Cases:          c.Cases,
		Options:        replay.Options{NoExec: true},
		Details:        true,
		WithoutGoldens: true,
	})
	if err != nil {
		return err
	}
	comparisons := c.pair(replayed.Runs)
	if len(comparisons) == 0 {
		return fmt.Errorf(
			"%s and %s are not two runs with a case in common; record both on one suite",
			c.First, c.Second,
		)
	}
	return con.Show(console.SectionsOf("comparisons", comparisons))
}

func (c Command) runNames() (names []string, err error) {
	suites, err := cases.Select(c.Dir, c.Suites, nil)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		own, err := s.RunNames()
		if err != nil {
			return nil, err
		}
		names = append(names, own...)
	}
	return names, nil
}

// meanings returns what to replay for a typed name: its shadows of the other, and itself unless it has only those.
func meanings(typed, other string, runs []string) (models []string) {
	hasOwnRun := false
	for _, run := range runs {
		if model, of := shadow.Split(run); of != "" && selects(typed, model) && selects(other, of) {
			models = append(models, run)
		}
		hasOwnRun = hasOwnRun || selects(typed, run)
	}
	if hasOwnRun || len(models) == 0 {
		models = append(models, typed)
	}
	return models
}

func selects(typed, run string) bool { return playback.Selects([]string{typed}, run) }

// means reports whether a typed name stands for a run. Beside the run that a shadow follows, its model's name will do.
func means(typed, run, beside string) bool {
	model, of := shadow.Split(run)
	return of == beside && selects(typed, model) || selects(typed, run)
}

func (c Command) pair(runs []*outcome.Run) (comparisons []Comparison) {
	for _, a := range runs {
		for _, b := range runs {
			if a != b && a.Suite == b.Suite && means(c.First, a.Model, b.Model) && means(c.Second, b.Model, a.Model) {
				comparisons = append(comparisons, Compare(a, b))
			}
		}
	}
	return slices.DeleteFunc(comparisons, func(c Comparison) bool { return c.Cases == 0 })
}
