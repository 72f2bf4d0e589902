package playback

import (
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/transcript"
)

// recordedTests returns the ids of the tests that some run holds. A file that cannot be read is left for Plan to report.
func recordedTests(store *transcript.Store) (ids []string) {
	folders, _ := store.Folders()
	seen := map[string]bool{}
	for _, folder := range folders {
		files, _ := store.Files(folder)
		for _, file := range files {
			if seen[file] {
				continue
			}
			if t, err := store.Load(folder, file); err == nil && transcript.FileName(t.Task.Get("test").Str(), 1) == file {
				seen[file], ids = true, append(ids, t.Task.Get("test").Str())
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
