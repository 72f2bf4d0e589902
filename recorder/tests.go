package recorder

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// recordTests runs the tests once for each sample that has tasks. Only those tasks reach a provider, and the tests
// that planning could not reach, as when their fixture had no recording.
func (r *Run) recordTests(ctx context.Context, stop context.CancelCauseFunc, done func(*Task)) error {
	s := r.session
	var mutex sync.Mutex
	planned := map[goldenfile.Key]Task{}
	tried := map[goldenfile.Key]Task{}
	var samples []int
	for _, task := range r.Tasks {
		planned[task.slot.Key()], samples = task, append(samples, task.Sample)
	}
	names := proxy.NewTestNames(s.Suite.Suite)
	hold := func(t *proxy.Test, sample int) {
		id := names.Of(t)
		key := goldenfile.Key{Case: id, Sample: sample}
		mutex.Lock()
		task, wanted := planned[key]
		earlier, repeated := tried[key]
		mutex.Unlock()
		kept, recorded := replay.TestRecording(s.Run, id, sample)
		switch {
		case repeated && earlier.Err == nil: // another worker's setup of a fixture gets the same answers
			slot := earlier.slot
			slot.File = transcript.FileName(id, sample)
			_, _ = replay.PlaySlot(t.In(ctx), s.Run, slot, replay.Options{})
			return
		case !wanted && recorded:
			_, _ = replay.PlaySlot(t.In(ctx), s.Run, kept, replay.Options{}) // planning has judged it
			return
		case repeated, !wanted && !s.mayRecord(id):
			return
		case !wanted:
			c, err := s.DeclaredCase(id, t.Marker)
			if err != nil {
				stop(err)
				return
			}
			task = Task{
				Case:   id,
				Sample: sample,
				Reason: "missing",
				slot:   playback.Slot{Case: c, Sample: sample},
			}
		}
		recording, err := s.askAgent(t.In(ctx), &task)
		if t.Skipped() || !wanted && !t.Asked() {
			return
		}
		if err == nil {
			err = s.keep(&task, recording)
		}
		_, fatal := errors.AsType[*provider.FatalError](err)
		if fatal || errors.Is(err, errMisfit) ||
			errors.Is(err, errDisk) {
			stop(err)
		}
		if err != nil && ctx.Err() != nil {
			return
		} else if err != nil {
			task.Outcome, task.Err = Failed, s.printable(err)
		}
		mutex.Lock()
		defer mutex.Unlock()
		tried[key] = task
		if !wanted {
			r.Tasks = append(r.Tasks, task)
		}
		if done != nil {
			done(&task)
		}
	}
	var err error
	for _, sample := range slices.Compact(slices.Sorted(slices.Values(samples))) {
		_, err = proxy.RunTests(ctx, s.Workspace.Root, s.Suite.Suite, s.manner(), func(t *proxy.Test) { hold(t, sample) })
		if err != nil {
			break
		}
	}
	for i, task := range r.Tasks {
		if ended, ran := tried[task.slot.Key()]; ran {
			r.Tasks[i] = ended
		}
	}
	if err != nil {
		return s.printable(err)
	}
	return s.testFailures
}

func (s *session) mayRecord(id string) bool {
	return s.gather == nil && suite.Matches(s.options.Cases, id) && s.Covers(s.Name, new(s.TestCase(id)))
}
