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
		c := cardOf(run).chart()
		if changed := changeSummary(run); len(changed) > 0 {
			c.Notes = slices.Insert(c.Notes, 0, "changes: "+strings.Join(changed, ", "))
		}
		charts = append(charts, c)
	}
	return writeCharts(w, charts, openingOf(r), troubles(r))
}

func writeCharts(w io.Writer, charts []chart.Chart, top opening, troubles []trouble) error {
	var footer []string
	if top.status != outcome.Clean {
		footer = []string{top.headline + "."}
		for _, list := range byKind(troubles) {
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

func (c card) chart() chart.Chart {
	drawn := chart.Chart{Suite: c.Suite.Name, Model: Label(c.Figures), Caption: passes(&c.Tally), Notes: c.allNotes()}
	for _, figure := range counts(c.Figures, goldenfile.Buckets) {
		segment := chart.Segment{Bucket: figure.name, Cases: figure.today, Label: figure.String()}
		drawn.Segments = append(drawn.Segments, segment)
	}
	return drawn
}
