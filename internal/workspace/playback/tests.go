package playback

import (
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// recordedTests returns the ids of the tests that some run holds. Plan reports a file that cannot be read.
func recordedTests(store *transcript.Store) (ids []string) {
	folders, _ := store.Folders()
	seen := map[string]bool{}
	for _, folder := range folders {
		files, _ := store.Files(folder)
		for _, file := range files {
			if seen[file] {
				continue
			}
			t, err := transcript.Remains(store.Load(folder, file))
			if err != nil {
				continue
			}
			if id := t.Task.Get("test").Str(); transcript.FileName(id, 1) == file {
				seen[file] = true
				ids = append(ids, id)
			}
		}
	}
	return ids
}

type testedKey struct {
	run string
	goldenfile.Key
}

// KeepTested remembers how a recording was played while its test ran. Of a fixture's several setups, a bad one stays.
func (r *Run) KeepTested(key goldenfile.Key, played *Played) {
	if len(played.Stale) > 0 || played.Failure != nil || r.Tested(key) == nil {
		r.tested.Store(testedKey{r.Name, key}, played)
	}
}

// Tested returns what KeepTested was given, or nil.
func (r *Run) Tested(key goldenfile.Key) *Played {
	kept, _ := r.tested.Load(testedKey{r.Name, key})
	played, _ := kept.(*Played)
	return played
}

// Manner says what the tests are run for, in a replay of the run.
func (r *Run) Manner() proxy.Manner {
	var recordings []*transcript.Transcript
	for _, slot := range r.Slots {
		if t, err := r.Load(slot.File); err == nil { // a broken file fails the replay by itself
			recordings = append(recordings, t)
		}
	}
	return proxy.Replaying(recordings...)
}
