package golden

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/applied"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// Attached is the gate for single tests, in a runner that started callpact itself. It is safe for many goroutines.
type Attached struct {
	run    *playback.Run
	pinned *goldenfile.Golden
	causes *causes
	// comparing guards causes, which fill in as they are used.
	comparing sync.Mutex
}

// Attach returns the gate of a suite's run.
func Attach(s *playback.Suite, name string) (*Attached, error) {
	tree := workingTree{s.Workspace}
	file := workspace.GoldenName(s.Name, name)
	run, planErr := s.Plan(name)
	pinned, goldenErr := readGolden(tree, file)
	if err := errors.Join(s.Misspelt.Err(), planErr, goldenErr); err != nil {
		return nil, err
	}
	return &Attached{run: run, pinned: pinned, causes: newCauses(s.Suite, tree, workspace.BasisName(file))}, nil
}

// Replay lets a test run against its recording. The error says how that is stale, or differs from the golden.
func (a *Attached) Replay(ctx context.Context, t *proxy.Test, id string) error {
	p, err := replay.PlayTest(ctx, t, id, a.run, 1)
	switch {
	case err != nil:
		return err
	case errors.Is(p.Failure, proxy.ErrReached):
		return p.Failure
	case p.Played == nil && t.Asked():
		return errors.New("this test has no recording; make one with pytest --callpact-record, " +
			"CALLPACT=record for vitest, or: callpact record " + a.run.Suite.Name)
	case p.Played == nil || p.Played.Failure != nil: // the runner shows the test's own failure
		return nil
	}
	a.run.KeepTested(p.Slot.Key(), p.Played)
	run, err := a.compare(ctx, p.Slot.Case)
	if err != nil || run.Status() == outcome.Clean {
		return err
	}
	gate := Gate{&outcome.Report{Root: a.run.Workspace.Root, Runs: []*outcome.Run{run}}}
	return errors.New(strings.TrimSpace(gate.Result().Report))
}

// compare gates a run that has only one case.
func (a *Attached) compare(ctx context.Context, c *suite.Case) (*outcome.Run, error) {
	a.comparing.Lock()
	defer a.comparing.Unlock()
	r := newGating(a.run.Suite, a.run.Name, Options{Jobs: 1}, applied.New(a.run.Suite))
	r.Plan = a.run.Only(c)
	r.causes = a.causes
	r.HasGolden = a.pinned != nil
	if r.HasGolden {
		r.Pinned = &goldenfile.Golden{Entries: a.pinned.SamplesOf(c.ID)}
		r.Pinned.Tally = r.Pinned.TallyLine()
	}
	return r.replay(ctx)
}

// Manner says what the tests are run for.
func (a *Attached) Manner() proxy.Manner { return a.run.Manner() }
