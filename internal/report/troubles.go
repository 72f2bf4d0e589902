package report

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// The kinds of trouble, which are also their headings.
const (
	failedTrouble       = "Failed"
	droppedTrouble      = "Dropped"
	staleTrouble        = "Stale"
	missingTrouble      = "Missing"
	unacceptableTrouble = "Cannot be accepted"
	tallyTrouble        = "Wrong tally"
	orphanTrouble       = "Orphan"
	retiredTrouble      = "Run removed"
)

var troubleKinds = []string{
	failedTrouble,
	droppedTrouble,
	staleTrouble,
	missingTrouble,
	unacceptableTrouble,
	tallyTrouble,
	orphanTrouble,
	retiredTrouble,
}

const (
	wrongTallyMessage = "the golden's tally line does not add up to its cases"
	orphanMessage     = "it belongs to no case, run or suite"
	retiredMessage    = "the run behind this golden is gone"
)

// trouble is something other than a change that fails the gate.
type trouble struct {
	kind string
	// subject is a suite, a run or a file.
	subject, message string
	// detail is shown as it is laid out, and remarks as sentences.
	detail, remarks []string
	isDiff          bool
	place           source.Place
}

// troubles lists them in the order of troubleKinds.
func troubles(r *outcome.Report) (list []trouble) {
	for _, group := range bySuite(r) {
		for _, run := range group.runs {
			list = append(list, runTroubles(run)...)
		}
		for _, cause := range group.staleCauses() {
			t := causeTrouble(staleTrouble, group, cause)
			if cause.wantsHint() {
				t.remarks = slices.Insert(t.remarks, 0, volatileHint)
			}
			list = append(list, t)
		}
	}
	for _, gap := range r.Unrecorded {
		if len(gap.Cases) > 0 {
			list = append(list, trouble{
				kind:    missingTrouble,
				subject: gap.Suite.Name,
				message: "no model has a transcript for " + terminal.Some(gap.Cases),
				place:   gap.Source(gap.Cases[0]).Spot.Place(),
			})
		}
	}
	for _, file := range r.Orphans {
		list = append(
			list,
			trouble{kind: orphanTrouble, subject: file, message: orphanMessage, place: source.Place{File: file}},
		)
	}
	for _, file := range r.Retired {
		list = append(list, trouble{kind: retiredTrouble, subject: file, message: retiredMessage})
	}
	slices.SortStableFunc(list, func(a, b trouble) int {
		return slices.Index(troubleKinds, a.kind) - slices.Index(troubleKinds, b.kind)
	})
	return list
}

func causeTrouble(kind string, group suiteRuns, cause sharedCause) trouble {
	return trouble{
		kind:    kind,
		subject: group.Name,
		message: Placed(cause.What, cause.Spot),
		detail:  cause.Diff,
		isDiff:  true,
		remarks: append(
			prefixed("in ", cause.touches),
			prefixed("breaks ", cause.Breaks)...),
		place: firstPlace(cause.Spot, group.Spot),
	}
}

func runTroubles(run *outcome.Run) []trouble {
	refusal := "the schema checkers disagree on "
	if run.MustPass {
		refusal = "must_pass allows no failure in "
	}
	list := append(
		problemTroubles(run, failedTrouble, "the suite's program failed in ", run.Failures),
		problemTroubles(run, unacceptableTrouble, refusal, run.Unacceptable)...)
	if len(run.Missing) > 0 {
		list = append(list, trouble{
			kind:    missingTrouble,
			subject: runName(&run.Figures),
			message: "no transcript for " + terminal.Some(run.Missing),
			place:   run.Source(run.Missing[0]).Spot.Place(),
		})
	}
	if run.Dropped() {
		notes := trendNotes(run.Trend)
		list = append(list, trouble{
			kind:    droppedTrouble,
			subject: runName(&run.Figures),
			message: notes[0],
			remarks: notes[1:],
			place:   run.Suite.Spot.Place(),
		})
	}
	if run.WrongTally {
		list = append(list, trouble{
			kind:    tallyTrouble,
			subject: runName(&run.Figures),
			message: placedIn(wrongTallyMessage, run.Golden),
			place:   source.Place{File: run.Golden},
		})
	}
	return list
}

// problemTroubles gives each message once, with all the cases that have it.
func problemTroubles(run *outcome.Run, kind, lead string, problems []outcome.Problem) (list []trouble) {
	var firsts []outcome.Problem
	cases := map[string][]string{}
	for _, problem := range problems {
		if cases[problem.Message] == nil {
			firsts = append(firsts, problem)
		}
		cases[problem.Message] = append(cases[problem.Message], problem.String())
	}
	for _, first := range firsts {
		list = append(list, trouble{
			kind: kind, subject: runName(&run.Figures), message: lead + terminal.Some(cases[first.Message]),
			detail: strings.Split(strings.TrimSpace(first.Message), "\n"), place: first.Spot.Place(),
		})
	}
	return list
}

// byKind splits troubles into one list for each kind that occurs.
func byKind(troubles []trouble) [][]trouble {
	return streaks(troubles, func(t trouble) string { return t.kind })
}

// withoutEchoes leaves out each result that is rejected only because its call is no longer valid, which is said already.
func withoutEchoes(changes []outcome.Change) (kept []outcome.Change) {
	for i, c := range changes {
		if i == 0 || !echoes(c, changes[i-1]) {
			kept = append(kept, c)
		}
	}
	return kept
}

func echoes(result, call outcome.Change) bool {
	isOfCall := result.Key == call.Key && result.Call == call.Call && result.Kind == call.Kind
	return isOfCall && call.Axis == outcome.BucketAxis && result.Axis == outcome.DispositionAxis &&
		judge.Fails(call.After.State) && result.After.State == contract.Reject &&
		len(result.After.Clauses) == 1 && slices.Contains(call.After.Clauses, result.After.Clauses[0])
}

// changesByKind splits a run's changes into one list for each kind that occurs, regressions first.
func changesByKind(run *outcome.Run) [][]outcome.Change {
	return streaks(withoutEchoes(run.Changes), func(c outcome.Change) string { return c.Kind })
}

// streaks splits a list wherever the key changes.
func streaks[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	for start, end := 0, 0; start < len(items); start = end {
		for end = start + 1; end < len(items) && key(items[end]) == key(items[start]); {
			end++
		}
		groups = append(groups, items[start:end])
	}
	return groups
}

func firstPlace(spots ...source.Spot) source.Place {
	for _, spot := range spots {
		if place := spot.Place(); place.File != "" {
			return place
		}
	}
	return source.Place{}
}

func prefixed(prefix string, texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, prefix+text)
	}
	return lines
}

func placedIn(text, file string) string { return text + " (" + file + ")" }
