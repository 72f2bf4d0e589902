package probe

import (
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
)

// A search leaves much garbage and keeps little, and the command too gives the collector room.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}

func load(t *testing.T, path string) *suite.Suite {
	t.Helper()
	s, err := suite.Load(path, path)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func robotOps() string { return filepath.Join(testkit.Root(), "cases", "robot-ops") }

func tryParse(text, dir string) (*suite.Suite, error) {
	file, err := source.Decode("suite.yaml", text)
	if err != nil {
		return nil, err
	}
	return suite.Parse(file, dir)
}

func parse(t *testing.T, text string) *suite.Suite {
	t.Helper()
	s, err := tryParse(text, "example")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func construct(t *testing.T, s *suite.Suite) *Set {
	t.Helper()
	set, err := Construct(s, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// agreed constructs a suite's probes, and fails for each to which the real validator gives another verdict.
func agreed(t *testing.T, s *suite.Suite) *Report {
	t.Helper()
	return agreedOn(t, construct(t, s))
}

var constructed = map[string]*Set{}

func constructOnce(t *testing.T, path string) *Set {
	t.Helper()
	if constructed[path] == nil {
		constructed[path] = construct(t, load(t, path))
	}
	return constructed[path]
}

func agreedOn(t *testing.T, set *Set) *Report {
	t.Helper()
	s := set.Suite
	r, err := set.Judge((check.Checker{Suite: s}).Check)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range r.Mislabels[:min(3, len(r.Mislabels))] {
		t.Errorf("%s\nwas marked %s\nin %s", m.Line(), m.Got, strings.TrimSpace(s.Spot.File.Text))
	}
	return r
}

func (s *Set) has(id string) bool { return s.ids[id] > 0 }
