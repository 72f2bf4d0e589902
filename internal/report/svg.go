package report

import (
	"io"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/chart"
	"github.com/callpact/callpact/internal/report/terminal"
)

// SVG renders each model's bucket chart, as one image. If the gate fails, a footer says why.
func SVG(w io.Writer, r *outcome.Report, _ Options) error {
	r = r.Concealed()
	var charts []chart.Chart
	for _, run := range r.Runs {
		charts = append(charts, chartOf(run))
	}
	var footer []string
	if r.Status() != outcome.Clean {
		footer = []string{headline(r) + "."}
		for _, list := range troublesByKind(r) {
			footer = append(footer, list[0].kind+": "+subjects(list))
		}
	}
	_, err := io.WriteString(w, chart.Standalone(charts, footer))
	return err
}

func subjects(list []trouble) string {
	var names []string
	for _, t := range list {
		names = append(names, t.subject)
	}
	return terminal.Some(slices.Compact(names))
}

func chartOf(run *outcome.Run) chart.Chart {
	c := chart.Chart{Suite: run.Suite.Name, Model: Label(run), Caption: passes(&run.Tally), Notes: allNotes(run)}
	if changed := changeSummary(run); len(changed) > 0 {
		c.Notes = append([]string{"changes: " + strings.Join(changed, ", ")}, c.Notes...)
	}
	for _, figure := range counts(run, goldenfile.Buckets) {
		c.Segments = append(c.Segments, chart.Segment{Bucket: figure.name, Cases: figure.today, Label: figure.String()})
	}
	return c
}
