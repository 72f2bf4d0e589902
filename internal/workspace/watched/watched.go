// Package watched keeps a suite current for a program that runs for long.
package watched

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/format/suite"
)

// retryAfter is how soon a broken suite is read again though none of its known files has changed.
const retryAfter = time.Second

// Suite follows a suite's files. It is safe for many goroutines.
type Suite struct {
	load func() (*suite.Suite, error)
	// told hears of each edit: with nil that it is in force, or else why it is not.
	told func(error)

	mutex   sync.Mutex
	current *suite.Suite
	stamps  []stamp
	// fault is that of the latest edit, and tried when that was last read.
	fault error
	tried time.Time
}

type stamp struct {
	modified int64
	size     int64
}

// Watch loads a suite. An edit that does not load leaves the last good one in force.
func Watch(load func() (*suite.Suite, error), told func(error)) (*Suite, error) {
	s, err := load()
	if err != nil {
		return nil, err
	}
	return &Suite{load: load, told: told, current: s, stamps: stampsOf(s)}, nil
}

func stampsOf(s *suite.Suite) (stamps []stamp) {
	own := filepath.Join(s.Dir, filepath.Base(s.Spot.File.Name))
	for _, path := range append([]string{own}, s.Files...) {
		var found stamp
		if info, err := os.Stat(path); err == nil {
			found = stamp{info.ModTime().UnixNano(), info.Size()}
		}
		stamps = append(stamps, found)
	}
	return stamps
}

// Current returns the suite as its files have it now, or as they last did without a fault.
func (w *Suite) Current() *suite.Suite {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	stamps := stampsOf(w.current)
	if slices.Equal(stamps, w.stamps) && (w.fault == nil || time.Since(w.tried) < retryAfter) {
		return w.current
	}
	// The stamps are from before the reading, so an edit during it is seen next time.
	w.stamps = stamps
	fresh, err := w.load()
	if err == nil {
		if !slices.Equal(fresh.Files, w.current.Files) {
			w.stamps = stampsOf(fresh)
		}
		w.current = fresh
	}
	if err == nil {
		w.told(nil)
	} else if w.fault == nil || err.Error() != w.fault.Error() {
		w.told(fmt.Errorf("the edit to the suite is not in force, and the last good one is: %w", err))
	}
	w.fault = err
	w.tried = time.Now()
	return w.current
}
