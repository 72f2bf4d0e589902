package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

var (
	commandData     = strings.NewReplacer("%", "%25")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// annotations are workflow commands, one to a line.
type annotations struct {
	strings.Builder
	prefix string
	// fold is how many entries of one list are shown.
	fold int
}

// GitHub renders a replay as annotations for GitHub Actions. That shows only the first few of
// each level, so the order is that of importance.
func GitHub(w io.Writer, r *outcome.Report, o Options) error {
	r = r.Concealed()
	a := newAnnotations(o)
	a.changes(r, "error", func(kind string) bool { return kind == outcome.Regressed })
	a.troubles(troubles(r))
	a.changes(r, "warning", func(kind string) bool { return kind != outcome.Regressed && kind != outcome.Flaky })
	a.notices(r)
	a.flaky(r)
	a.add("notice", source.Place{}, "callpact: "+headline(r), closingLines(r)...)
	for _, run := range r.Runs {
		a.card(cardOf(run))
	}
	for _, gap := range r.Unrecorded {
		if len(gap.Pending) > 0 {
			a.add("notice", source.Place{}, gap.Suite.Name, pendingNote(gap.Source, gap.Pending))
		}
	}
	_, err := io.WriteString(w, a.String())
	return err
}

func (a *annotations) changes(r *outcome.Report, level string, wanted func(kind string) bool) {
	for _, run := range r.Runs {
		for _, changes := range changesByKind(run) {
			kind := changes[0].Kind
			if !wanted(kind) {
				continue
			}
			if !run.HasGolden {
				a.add(level, run.Suite.Spot.Place(), kind+": "+runName(&run.Figures), noGolden(run))
				continue
			}
			for _, c := range changes[:min(len(changes), a.fold)] {
				a.add(level, blamedPlace(c), kind+": "+c.String()+" · "+runName(&run.Figures), changeLines(c)...)
			}
			if rest := len(changes) - a.fold; rest > 0 {
				a.add(
					level,
					source.Place{},
					kind+": "+runName(&run.Figures),
					terminal.Count(rest, "more change")+" (replay --all shows them)",
				)
			}
		}
	}
}

// blamedPlace prefers a broken rule that is also a cause, then any broken rule, then a cause, then the case.
func blamedPlace(c outcome.Change) source.Place {
	var both, broken, causes []source.Spot
	for _, finding := range c.Findings {
		broken = append(broken, finding.Spot)
	}
	for _, cause := range c.Causes {
		if cause.Name != outcome.RecordingCause || cause.IsEdit {
			causes = append(causes, cause.Spot)
		}
		if slices.Contains(broken, cause.Spot) {
			both = append(both, cause.Spot)
		}
	}
	return firstPlace(slices.Concat(both, broken, causes, []source.Spot{c.Spot})...)
}

func (a *annotations) add(level string, place source.Place, title string, lines ...string) {
	var properties, message []string
	property := func(name, text string) {
		properties = append(properties, name+"="+commandProperty.Replace(printable.Line(text)))
	}
	if place.File != "" {
		property("file", a.prefix+place.File)
	}
	if place.Line > 0 {
		property("line", strconv.Itoa(place.Line))
	}
	property("title", title)
	for _, text := range lines[:min(len(lines), a.fold)] {
		message = append(message, commandData.Replace(printable.Line(text)))
	}
	if len(lines) > a.fold {
		message = append(message, "… (replay --all shows the rest)")
	}
	a.WriteString(
		printable.Log(fmt.Sprintf("::%s %s::%s\n", level, strings.Join(properties, ","), strings.Join(message, "%0A"))),
	)
}

func newAnnotations(o Options) *annotations {
	if o.All {
		return &annotations{prefix: o.Prefix, fold: math.MaxInt}
	}
	return &annotations{prefix: o.Prefix, fold: 50}
}

func (a *annotations) card(c card) { a.add("notice", source.Place{}, runName(c.Figures), c.lines()...) }

func (a *annotations) troubles(all []trouble) {
	for _, list := range byKind(all) {
		for _, t := range list[:min(len(list), a.fold)] {
			a.add("error", t.place, t.kind+": "+t.subject, slices.Concat([]string{t.message}, t.detail, t.remarks)...)
		}
		if len(list) > a.fold {
			a.add("error", source.Place{}, list[0].kind, "There are more of these (replay --all shows them).")
		}
	}
}

// flaky has one notice for each run.
func (a *annotations) flaky(r *outcome.Report) {
	for _, run := range r.Runs {
		var lines []string
		for _, c := range changedCases(run) {
			if c.isFlaky() {
				lines = append(lines, c[0].Case+": asked again, "+countsLine(c[0].Retest.Counts))
			}
		}
		if lines != nil {
			a.add("notice", source.Place{}, outcome.Flaky+": "+runName(&run.Figures), lines...)
		}
	}
}
