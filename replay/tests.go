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
	// NotRun are the recorded tests that were skipped or left out.
	NotRun []string
	// Failures are those of the tests that are no case.
	Failures error
}

type survey struct {
	names *proxy.TestNames

	mutex sync.Mutex
	// asks tells, of each test that ran to its end, whether it is a case.
	asks       map[string]bool
	failures   map[string]error
	unrecorded bool
	err        error
}

// SurveyTests runs the tests once for each sample of each of the runs.
// It gives the suite today's cases, and keeps how each was played.
func SurveyTests(ctx context.Context, s *playback.Suite, runs []string) (TestSurvey, error) {
	if len(runs) == 0 {
		runs = []string{suite.OwnModels}
	}
	v := &survey{names: proxy.NewTestNames(s.Suite), asks: map[string]bool{}, failures: map[string]error{}}
	var collections []proxy.Collection
	for _, name := range runs {
		run, err := s.Plan(name)
		if err != nil {
			return TestSurvey{}, err
		}
		for sample := 1; sample == 1 || slices.ContainsFunc(run.Slots, func(slot playback.Slot) bool { return slot.Sample >= sample }); sample++ {
			collections, err = proxy.RunTests(ctx, s.Workspace.Root, s.Suite, func(t *proxy.Test) {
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
		if _, ran := v.asks[id]; !ran && !gone(id) {
			v.asks[id] = true
			found.NotRun = append(found.NotRun, id)
		}
	}
	maps.DeleteFunc(v.asks, func(_ string, asks bool) bool { return !asks })
	s.Suite = s.WithTests(slices.Collect(maps.Keys(v.asks)))
	for _, id := range slices.Sorted(maps.Keys(v.failures)) {
		found.Failures = errors.Join(
			found.Failures,
			s.Redactor.Printing().Error(fmt.Errorf("%s: %w", id, v.failures[id])),
		)
	}
	return found, nil
}

// TestRecording returns the slot of the test's recording of that sample, or else of its first.
func TestRecording(run *playback.Run, id string, sample int) (playback.Slot, bool) {
	if slot, recorded := run.Recording(goldenfile.Key{Case: id, Sample: sample}); recorded {
		return slot, true
	}
	return run.Recording(goldenfile.Key{Case: id, Sample: 1})
}

func (v *survey) hold(ctx context.Context, t *proxy.Test, run *playback.Run, sample int) {
	id := v.names.Of(t)
	var played *playback.Played
	var err error
	slot, recorded := TestRecording(run, id, sample)
	if recorded {
		played, err = PlaySlot(t.In(ctx), run, slot, Options{})
	}
	if transcript.Spoilt(err) != nil { // it is stale, whatever the test does
		recorded, err = false, nil
	}
	failure := t.Hold(nil)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	switch {
	case err != nil:
		v.err = err
	case t.Skipped(), t.Blocked() && v.unrecorded && !t.Asked():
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
		file, _, _ := strings.Cut(id, "::")
		file, _, _ = strings.Cut(file, " > ")
		_, err := os.Stat(filepath.Join(collections[0].Root, file))
		return read[file] || errors.Is(err, os.ErrNotExist) && !redact.Shows(file)
	}
}
