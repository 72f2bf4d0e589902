package report

import (
	"slices"

	"github.com/callpact/callpact/internal/gate/outcome"
)

// changedCase is all the changes of one case, in any of its samples, the gravest first.
type changedCase []outcome.Change

func (c changedCase) kind() string { return c[0].Kind }

func (c changedCase) isFlaky() bool { return c.kind() == outcome.Flaky }

// changedCases lists each of a run's changed cases once, the gravest first.
func changedCases(run *outcome.Run) (cases []changedCase) {
	indexes := map[string]int{}
	for _, c := range run.Changes {
		if _, known := indexes[c.Case]; !known {
			indexes[c.Case] = len(cases)
			cases = append(cases, nil)
		}
		cases[indexes[c.Case]] = append(cases[indexes[c.Case]], c)
	}
	return cases
}

// changeList is some of a run's changed cases, all of one kind.
type changeList struct {
	run   *outcome.Run
	cases []changedCase
}

func (l changeList) kind() string { return l.cases[0].kind() }

func addCase(lists []changeList, run *outcome.Run, c changedCase) []changeList {
	if last := len(lists) - 1; last >= 0 && lists[last].run == run && lists[last].kind() == c.kind() {
		lists[last].cases = append(lists[last].cases, c)
		return lists
	}
	return append(lists, changeList{run, []changedCase{c}})
}

// editedGroup is some edits to a suite, and all the cases that changed when they were recorded again for those.
type editedGroup struct {
	suiteRuns
	edits []sharedCause
	lists []changeList
}

func (g *editedGroup) gravity() int {
	rank := func(l changeList) int { return slices.Index(outcome.Kinds, l.kind()) }
	return rank(slices.MinFunc(g.lists, func(a, b changeList) int { return rank(a) - rank(b) }))
}

// reviewOf puts each changed case under the edits that led to it, or else among the plain ones.
func reviewOf(r *outcome.Report) (plain []changeList, edited []*editedGroup) {
	for _, s := range bySuite(r) {
		groups, groupOf := s.editedGroups()
		for _, run := range s.runs {
			for _, c := range changedCases(run) {
				if g := groupOf(run, c); g != nil {
					g.lists = addCase(g.lists, run, c)
				} else {
					plain = addCase(plain, run, c)
				}
			}
		}
		edited = append(edited, groups...)
	}
	slices.SortStableFunc(edited, func(a, b *editedGroup) int { return a.gravity() - b.gravity() })
	return plain, edited
}

// editedGroups joins the edits that share a case, so that neither an edit nor a case is told twice.
func (s suiteRuns) editedGroups() (groups []*editedGroup, groupOf func(*outcome.Run, changedCase) *editedGroup) {
	type caseOfRun struct {
		run *outcome.Run
		id  string
	}
	firstEdit := map[caseOfRun]string{}
	joined := map[string]string{}
	leader := func(edit string) string {
		for joined[edit] != "" {
			edit = joined[edit]
		}
		return edit
	}
	for _, run := range s.runs {
		ids := map[string]string{}
		for _, c := range run.Changes {
			ids[c.String()] = c.Case
		}
		for _, edit := range run.Rerecorded {
			key := edit.Key()
			for _, sample := range edit.Cases {
				if c := (caseOfRun{run, ids[sample]}); firstEdit[c] == "" {
					firstEdit[c] = key
				} else if own, other := leader(key), leader(firstEdit[c]); own != other {
					joined[own] = other
				}
			}
		}
	}
	led := map[string]*editedGroup{}
	for _, edit := range s.edits() {
		key := leader(edit.Key())
		if led[key] == nil {
			led[key] = &editedGroup{suiteRuns: s}
			groups = append(groups, led[key])
		}
		led[key].edits = append(led[key].edits, edit)
	}
	return groups, func(run *outcome.Run, c changedCase) *editedGroup {
		return led[leader(firstEdit[caseOfRun{run, c[0].Case}])]
	}
}
