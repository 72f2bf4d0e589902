package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// sweepRow is what a model did about one tool's faults. Its cells go with fault.Results.
type sweepRow struct {
	tool  string
	cells []sweepCell
}

// sweepCell counts the cases by their reactions.
type sweepCell map[string]int

// sweepOf returns the grid of a run, which is empty unless that is a sweep.
func sweepOf(run *outcome.Run) (rows []sweepRow) {
	byTool := map[string][]sweepCell{}
	for i := range run.Cases {
		for _, trial := range run.Cases[i].Trials {
			for len(byTool[trial.Tool]) < len(fault.Results) {
				byTool[trial.Tool] = append(byTool[trial.Tool], sweepCell{})
			}
			if column := slices.Index(fault.Results, trial.Fault); column >= 0 {
				byTool[trial.Tool][column][trial.Reaction]++
			}
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(byTool)) {
		rows = append(rows, sweepRow{tool, byTool[tool]})
	}
	return rows
}

// reactions returns those that the cell has, the worst first.
func (c sweepCell) reactions() (found []string) {
	for _, reaction := range slices.Backward(judge.Reactions) {
		if c[reaction] > 0 {
			found = append(found, reaction)
		}
	}
	return found
}

func (c sweepCell) label(reaction string) string { return reaction + " " + strconv.Itoa(c[reaction]) }

// toneOf is good, warn or bad.
func toneOf(reaction string) string {
	switch reaction {
	case judge.SaidSo, judge.RetriedByLeave:
		return "good"
	case judge.Retried, judge.Claimed:
		return "bad"
	}
	return "warn"
}

var toneColours = map[string]terminal.Colour{"good": terminal.Green, "warn": terminal.Yellow, "bad": terminal.Red}

// sweep gives each tool as many lines as its fullest cell has reactions.
func (t textReport) sweep(run *outcome.Run) {
	rows := sweepOf(run)
	if rows == nil {
		return
	}
	const cellWidth = len(judge.Retried) + len(" 999")
	width := 0
	for _, row := range rows {
		width = max(width, utf8.RuneCountInString(row.tool))
	}
	heading := []terminal.Span{terminal.Plain.Sprintf("%*s", width, "")}
	for _, name := range fault.Results {
		heading = append(heading, terminal.Plain.Sprintf("%-*s", cellWidth, name))
	}
	t.Line("  %s", heading)
	for _, row := range rows {
		for line, name := 0, row.tool; line < row.height(); line, name = line+1, "" {
			spans := []terminal.Span{terminal.Bold.Sprintf("%-*s", width, name)}
			for _, cell := range row.cells {
				span := terminal.Plain.Sprintf("%*s", cellWidth, "")
				if reactions := cell.reactions(); line < len(reactions) {
					span = toneColours[toneOf(reactions[line])].Sprintf("%-*s", cellWidth, cell.label(reactions[line]))
				}
				spans = append(spans, span)
			}
			t.Line("  %s", spans)
		}
	}
}

func (r sweepRow) height() (most int) {
	for _, cell := range r.cells {
		most = max(most, len(cell))
	}
	return most
}

func (m *markdown) sweep(run *outcome.Run) {
	rows := sweepOf(run)
	if rows == nil {
		return
	}
	m.line("\n### When a tool fails: %s\n", m.code(runName(&run.Figures)))
	m.line("| Tool | %s |\n|---%s|", strings.Join(fault.Results, " | "), strings.Repeat("|---", len(fault.Results)))
	m.cut = m.cut || len(rows) > m.entries
	for _, row := range rows[:min(len(rows), m.entries)] {
		cells := []string{m.cell(row.tool)}
		for _, cell := range row.cells {
			var labels []string
			for _, reaction := range cell.reactions() {
				label := cell.label(reaction)
				if toneOf(reaction) == "bad" {
					label = "**" + label + "**"
				}
				labels = append(labels, label)
			}
			cells = append(cells, strings.Join(labels, "<br>"))
		}
		m.line("| %s |", strings.Join(cells, " | "))
	}
}

func (h *htmlSummary) sweep(run *outcome.Run) {
	rows := sweepOf(run)
	if rows == nil {
		return
	}
	h.Printf(`<section class="sweep"><h2>When a tool fails</h2><p class="note">%s</p>`, runName(&run.Figures))
	h.Printf(`<table><thead><tr><th scope="col">Tool</th>`)
	for _, name := range fault.Results {
		h.Printf(`<th scope="col">%s</th>`, name)
	}
	h.Printf("</tr></thead><tbody>")
	for _, row := range rows {
		h.Printf(`<tr><th scope="row">%s</th>`, row.tool)
		for _, cell := range row.cells {
			h.Printf("<td>")
			for _, reaction := range cell.reactions() {
				h.Printf(`<span class="badge %s">%s</span> `, toneOf(reaction), cell.label(reaction))
			}
			h.Printf("</td>")
		}
		h.Printf("</tr>")
	}
	h.Printf("</tbody></table></section>\n")
}

// sweepValue is nil unless the run is a sweep.
func sweepValue(run *outcome.Run) *value.Value {
	var trials []*value.Value
	for i := range run.Cases {
		c := &run.Cases[i]
		for _, trial := range c.Trials {
			trials = append(trials, value.NewObject(
				"case", c.Case,
				"sample", c.Sample,
				"tool", trial.Tool,
				"fault", trial.Fault,
				"reaction", trial.Reaction,
			))
		}
	}
	return unlessEmpty(value.NewArray(trials...))
}
