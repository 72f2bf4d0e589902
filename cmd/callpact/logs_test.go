package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gate/outcome"
)

func TestAnImportedLogKeepsItsVerdicts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testkit.SharedData(t, "logs"), "*", "*"))
	callsIn := func(holders []value.Value) (calls []string) {
		for _, holder := range holders {
			for _, call := range holder.Get("calls").Items() {
				calls = append(calls, call.Get("tool").Str()+call.Get("arguments").JSON()+call.Get("bucket").Str())
			}
		}
		return calls
	}
	for _, path := range paths {
		var checked, replayed []string
		for _, line := range parseLines(t, mustExit(t, outcome.Clean, "check", "--format", "json", path)) {
			checked = append(checked, callsIn([]value.Value{*line})...)
		}
		dir := t.TempDir()
		mustExit(t, outcome.Clean, "import", "--dir", dir, path)
		mustExit(t, outcome.Clean, "accept", "--dir", dir)
		mustExit(t, outcome.Clean, "replay", "--dir", dir)
		for _, shown := range value.MustParse(mustExit(t, outcome.Clean, "show", "--dir", dir, "--format", "json", "*")).Get("cases").Items() {
			replayed = append(replayed, callsIn(shown.Get("turns").Items())...)
		}
		if slices.Sort(checked); len(checked) == 0 || !slices.Equal(checked, slices.Sorted(slices.Values(replayed))) {
			t.Errorf("%s: check gives %q, and replay %q", path, checked, replayed)
		}
	}
}
