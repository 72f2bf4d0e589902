package applied

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/suggest"
)

// everyTool is the key of the watches that suite-wide rules have. No tool has that name.
const everyTool = "\x00"

// checkWide reports each suite-wide rule that names a tool or a field which there is not. Loading
// does that too, but only where the suite lists every tool with its schema.
func (l *Ledger) checkWide(found *findings) {
	names := slices.Concat(l.suite.ToolNames(), slices.Sorted(maps.Keys(l.onOffer)))
	for _, rule := range l.suite.Rules {
		for _, pattern := range rule.Tools {
			if len(l.onOffer) > 0 &&
				!slices.ContainsFunc(names, func(name string) bool { return glob.Fits(pattern, name) }) {
				list := &found.faults
				// A suite for logs has only the few conversations that were imported, which may list no tools.
				if l.suite.Open && suggest.Slip(pattern, names) == "" {
					list = &found.warnings
				}
				*list = append(*list, rule.Spot.Errorf(
					"%q matches no tool that a recording offers%s",
					pattern, suggest.HintOrList(pattern, names),
				))
			}
		}
	}
	for _, w := range l.watches[everyTool] {
		if !w.seen && w.passed {
			l.checkWideField(w, names, found)
		}
	}
}

func (l *Ledger) checkWideField(w *watch, tools []string, found *findings) {
	others := slices.Sorted(maps.Keys(w.beside))
	for _, name := range tools {
		if declaring := l.schemaOf(name); glob.Any(w.rule.Tools, name) {
			if vouches(declaring, w.field) {
				return
			}
			others = append(others, declaring.Lookup(w.field[:w.depth+1]).Siblings...)
		}
	}
	if meant := suggest.Typo(w.field[w.depth], others); meant != "" {
		found.faults = append(found.faults, w.spot.Errorf(
			"no tool and no recorded call has %q, so nothing is checked there; did you mean %q?",
			w.field.String(), meant,
		))
	} else if !w.rule.WantsAbsence() {
		found.warnings = append(found.warnings, w.spot.Errorf(
			"no tool and no recorded call has %q, which the rule %s reads",
			w.field.String(), w.rule.Name,
		))
	}
}
