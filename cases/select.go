package cases

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Select opens the named suites, or all that have cases, each with its transcripts.
// A suite that is named must have cases, and each of the globs must match one.
func Select(dir string, names, globs []string) ([]*playback.Suite, error) {
	found, err := Find(dir, names...)
	if err != nil {
		return nil, err
	}
	var selected []*playback.Suite
	for i, s := range found {
		isLastHope := selected == nil && i == len(found)-1
		if len(s.Suite.Cases) > 0 || s.HasTests() {
			selected = append(selected, playback.Open(s.Suite))
		} else if len(names) > 0 || isLastHope {
			return nil, s.Spot.Errorf("the suite has no cases, so there is nothing to record or replay; " +
				"add `cases`, or use it with `callpact check --suite`")
		}
	}
	if err := checkGlobs(selected, globs); err != nil {
		return nil, err
	}
	return selected, nil
}

func checkGlobs(suites []*playback.Suite, globs []string) error {
	// A test that has no recording is known only once it has run.
	if len(globs) == 0 || slices.ContainsFunc(suites, (*playback.Suite).HasTests) {
		return nil
	}
	var ids []string
	for _, s := range suites {
		ids = append(ids, s.CaseIDs()...)
	}
	for _, pattern := range globs {
		if !slices.ContainsFunc(ids, func(id string) bool { return suite.Matches([]string{pattern}, id) }) {
			return fmt.Errorf("%q matches no case%s", pattern, suggest.HintOrList(pattern, ids))
		}
	}
	return nil
}
