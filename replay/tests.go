package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// TestSurvey is what running the tests showed, beyond the suite's cases.
type TestSurvey struct {
	// NotRun are the recorded tests that a filter left out.
	NotRun []string
	// Failures are those of the tests that are no case.
	Failures error
}

const skippedTest = "the test was skipped, so nothing shows that its recording is current; " +
	"let it run, leave it out with a filter, or delete it"

type survey struct {
	names *proxy.TestNames

	mutex sync.Mutex
	// asks tells, of each test that ran to its end, whether it is a case.
	asks       map[string]bool
	failures   map[string]error
	declared   map[string]*suite.Case
	unrecorded bool
	err        error
}

// SurveyTests runs the tests once for each sample of each of the runs.
// It gives the suite today's cases, and keeps how each was played.
func SurveyTests(ctx context.Context, s *playback.Suite, runs []string) (TestSurvey, error) {
	if len(runs) == 0 {
		runs = []string{suite.OwnModels}
	}
	v := &survey{
		names:    proxy.NewTestNames(s.Suite),
		asks:     map[string]bool{},
		failures: map[string]error{},
		declared: map[string]*suite.Case{},
	}
	var collections []proxy.Collection
	var planned []*playback.Run
	for _, name := range runs {
		run, err := s.Plan(name)
		if err != nil {
			return TestSurvey{}, err
		}
		planned = append(planned, run)
		for sample := 1; sample <= mostSamples(run); sample++ {
			collections, err = proxy.RunTests(ctx, s.Workspace.Root, s.Suite, run.Manner(), func(t *proxy.Test) {
				v.hold(ctx, t, run, sample)
			})
			err = errors.Join(err, v.err)
			if err != nil {
				return TestSurvey{}, s.Redactor.Printing().Error(err)
			}
		}
	}
	var found TestSurvey
	gone := goneFrom(v.names.In(collections))
	for _, id := range s.CaseIDs() {
		if _, ran := v.asks[id]; ran || gone(id) {
			continue
		}
		v.asks[id] = true
		isUnfiltered := func(c proxy.Collection) bool { return slices.Contains(c.Unfiltered, fileOf(id)) }
		if slices.ContainsFunc(collections, isUnfiltered) {
			noteSkipped(planned, id)
		} else {
			found.NotRun = append(found.NotRun, id)
		}
	}
	maps.DeleteFunc(v.asks, func(_ string, asks bool) bool { return !asks })
	s.Suite = s.WithTests(slices.Collect(maps.Keys(v.asks)), slices.Collect(maps.Values(v.declared))...)
	for _, id := range slices.Sorted(maps.Keys(v.failures)) {
		found.Failures = errors.Join(
			found.Failures,
			s.Redactor.Printing().Error(fmt.Errorf("%s: %w", id, v.failures[id])),
		)
	}
	return found, nil
}

func mostSamples(run *playback.Run) int {
	most := 1
	for _, slot := range run.Slots {
		most = max(most, slot.Sample)
	}
	return most
}

// noteSkipped makes the recordings of a test that never began stale.
func noteSkipped(runs []*playback.Run, id string) {
	for _, run := range runs {
		for sample := 1; sample <= mostSamples(run); sample++ {
			slot, recorded := run.Recording(goldenfile.Key{Case: id, Sample: sample})
			if !recorded {
				continue
			}
			if played, err := run.Read(slot); err == nil { // a broken file fails the replay by itself
				played.Stale = []playback.Cause{{What: skippedTest, Spot: run.Spots["tests"]}}
				run.KeepTested(slot.Key(), played)
			}
		}
	}
}

func fileOf(id string) string {
	file, _, _ := strings.Cut(id, "::")
	file, _, _ = strings.Cut(file, " > ")
	return file
}

// TestRecording returns the slot of the test's recording of that sample, or else of its first.
func TestRecording(run *playback.Run, id string, sample int) (playback.Slot, bool) {
	if slot, recorded := run.Recording(goldenfile.Key{Case: id, Sample: sample}); recorded {
		return slot, true
	}
	return run.Recording(goldenfile.Key{Case: id, Sample: 1})
}

// PlayedTest is a test that has run against its recording.
type PlayedTest struct {
	// Slot has the case that the test declared.
	Slot playback.Slot
	// Played is nil if it has no recording that can be used.
	Played *playback.Played
	// Failure is the test's own.
	Failure error
}

// PlayTest lets a test run against its recording of a sample. An error means that a file or its marker cannot be used.
func PlayTest(ctx context.Context, t *proxy.Test, id string, run *playback.Run, sample int) (p PlayedTest, err error) {
	slot, recorded := TestRecording(run, id, sample)
	p.Slot = slot
	p.Slot.Case, err = run.DeclaredCase(id, t.Marker)
	if recorded && err == nil {
		p.Played, err = PlaySlot(t.In(ctx), run, p.Slot, Options{})
	}
	if transcript.Spoilt(err) != nil { // it is stale, whatever the test does
		err = nil
	}
	p.Failure = t.Hold(nil)
	if p.Played != nil && t.Skipped() && (!t.Asked() || len(p.Played.Stale) == 0) {
		p.Played.Stale = []playback.Cause{{What: skippedTest, Spot: run.Spots["tests"]}}
	}
	return p, err
}

func (v *survey) hold(ctx context.Context, t *proxy.Test, run *playback.Run, sample int) {
	id := v.names.Of(t)
	p, err := PlayTest(ctx, t, id, run, sample)
	slot, played, failure, recorded := p.Slot, p.Played, p.Failure, p.Played != nil
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if err == nil {
		v.declared[id] = slot.Case
	}
	switch {
	case err != nil:
		v.err = err
	case t.Skipped() && !recorded && !t.Asked(), t.Blocked() && v.unrecorded && !t.Asked():
	case t.Skipped() && recorded:
		v.asks[id] = true
		if slot.Sample == sample {
			run.KeepTested(slot.Key(), played)
		}
	case recorded && (t.Asked() || failure != nil):
		v.asks[id] = true
		if slot.Sample == sample {
			run.KeepTested(slot.Key(), played)
		}
		v.unrecorded = v.unrecorded || t.Shared && len(played.Stale) > 0
	default:
		v.asks[id] = v.asks[id] || t.Asked()
		v.unrecorded = v.unrecorded || t.Shared && t.Asked()
		if failure != nil && !t.Asked() && !t.Shared {
			v.failures[id] = failure
		}
	}
}

// goneFrom tells a test that was deleted from one that was only left out: its file is gone, or was read and lacks it.
func goneFrom(collections []proxy.Collection) func(id string) bool {
	read := map[string]bool{}
	listed := map[string]bool{}
	for _, c := range collections {
		for _, file := range c.Files {
			read[file] = true
		}
		for _, id := range c.IDs {
			listed[id] = true
		}
	}
	return func(id string) bool {
		if len(collections) == 0 || listed[id] || strings.HasPrefix(id, "fixture ") {
			return false
		}
		file := fileOf(id)
		_, err := os.Stat(filepath.Join(collections[0].Root, file))
		return read[file] || errors.Is(err, os.ErrNotExist) && !redact.Shows(file)
	}
}
