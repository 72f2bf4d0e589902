package lint

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/suite"
)

// ignoreReason returns why a rule is ignored for a tool, or "" if it is not.
func ignoreReason(s *suite.Suite, tool *contract.Tool, id string) string {
	return cmp.Or(tool.LintIgnore.Get(id).Str(), s.LintIgnore.Get(id).Str())
}

// checkIgnores reports each entry of a `lint_ignore` that names no rule.
func checkIgnores(s *suite.Suite) error {
	entries := slices.Clone(s.LintIgnore.Members())
	for _, tool := range s.Tools {
		entries = append(entries, tool.LintIgnore.Members()...)
	}
	var faults source.Errors
	ids := RuleIDs()
	for _, entry := range entries {
		if !slices.Contains(ids, entry.Key) {
			faults = append(faults, s.Spot.File.Errorf(
				int(entry.Offset),
				"there is no lint rule %q%s",
				entry.Key, suggest.HintOrList(entry.Key, ids),
			))
		}
	}
	return faults.Err()
}
