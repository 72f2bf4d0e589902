package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

const (
	// markdownLimit leaves some of GitHub's 65,536 characters for what a workflow adds to the comment.
	markdownLimit = 64_000
	// openEntries is how many entries of a list show before the rest are folded.
	openEntries = 5
)

// allowance is how much of a report is written.
type allowance struct {
	// entries bounds each list of one run, runs each list across runs, and width each outside text.
	entries, runs, width int
}

// tighter gives up long lists first, then runs, and the texts themselves last.
func (a allowance) tighter() allowance {
	switch {
	case a.entries > 1:
		a.entries = a.entries * 2 / 3
	case a.runs > 1:
		a.runs = a.runs * 2 / 3
	default:
		a.width /= 2
	}
	return a
}

type markdown struct {
	strings.Builder
	allowance
	unfolded bool
	// cut is set once anything has been left out.
	cut bool
}

// Markdown renders a replay as a pull request's comment or a job's summary.
func Markdown(w io.Writer, r *outcome.Report, o Options) error {
	r = r.Concealed()
	all := troubles(r)
	return writeMarkdown(w, openingOf(r), o, func(m *markdown) { m.report(r, all) })
}

// writeMarkdown writes a body between the opening and the next steps, with as much of it as fits.
func writeMarkdown(w io.Writer, top opening, o Options, body func(*markdown)) error {
	room := allowance{entries: 100, runs: 300, width: 400}
	if o.All {
		room.entries = 2000
	}
	for ; ; room = room.tighter() {
		m := &markdown{allowance: room, unfolded: o.All}
		m.open(top)
		body(m)
		m.close(top)
		if m.Len() <= markdownLimit {
			_, err := io.WriteString(w, m.String())
			return err
		}
	}
}

func (m *markdown) line(format string, args ...any) { fmt.Fprintf(m, format+"\n", args...) }

func (m *markdown) open(top opening) {
	mark := "❌"
	if top.status == outcome.Clean {
		mark = "✅"
	} else if top.byChance {
		mark = "🟡"
	}
	m.line("## %s callpact: %s", mark, top.headline)
	if top.base != "" {
		m.line("\nCompared with the goldens at %s.", m.code(top.base))
	}
}

func (m *markdown) report(r *outcome.Report, troubles []trouble) {
	runs, quiet := m.splitQuietSuites(r)
	var cards []card
	var changes []string
	for _, run := range runs {
		cards = append(cards, cardOf(run))
		changes = append(changes, changeCounts(run))
	}
	if onlyLead(r) == "" {
		m.leads(cards)
	}
	m.tallies(cards, changes)
	m.quietSuites(quiet)
	plain, edited := reviewOf(r)
	m.changes("###", plain, outcome.Regressed)
	m.editedGroups(edited)
	m.troubles(troubles)
	for _, kind := range outcome.Kinds[1:] {
		m.changes("###", plain, kind)
	}
	for _, run := range r.Runs[:min(len(r.Runs), m.runs)] {
		m.sweep(run)
	}
	m.notices(r)
	m.notes(cards, r.Unrecorded)
}

func (m *markdown) troubles(troubles []trouble) {
	for _, list := range byKind(troubles) {
		m.line("\n### %s\n", list[0].kind)
		m.list(len(list), m.entries, false, func(i int) { m.trouble(list[i]) })
	}
}

func (m *markdown) close(top opening) {
	if len(top.steps) > 0 {
		m.line("\n### Next steps\n")
		m.list(len(top.steps), m.runs, false, func(i int) {
			m.line("- %s %s", m.prose(top.steps[i].sentence), m.code(top.steps[i].command))
		})
	}
	if m.cut {
		m.line("\n> This summary is cut short to fit in a comment. `callpact %s --all` shows everything.", top.verb)
	}
}

// list writes at most limit entries, and folds the later ones. A list that spans models is not counted.
func (m *markdown) list(length, limit int, counted bool, entry func(index int)) {
	more := func(n int) string {
		if counted {
			return fmt.Sprintf("%d more", n)
		}
		return "more"
	}
	shown := min(length, limit)
	folds := !m.unfolded && shown > openEntries+1
	for i := range shown {
		if folds && i == openEntries {
			m.line("\n<details><summary>Show %s</summary>\n", more(length-i))
		}
		entry(i)
	}
	if shown < length {
		m.cut = true
		m.line("- … and %s", more(length-shown))
	}
	if folds {
		m.line("\n</details>")
	}
}

func (m *markdown) someLines(lines []string) []string {
	if limit := max(m.entries/4, 4); len(lines) > limit {
		m.cut = true
		return append(slices.Clip(lines[:limit]), "…")
	}
	return lines
}

// tallies has a column of changes if it is given one for each card.
func (m *markdown) tallies(cards []card, changes []string) {
	if len(cards) == 0 {
		return
	}
	header := []string{"Suite", "Model"}
	if changes != nil {
		header = append(header, "Changes")
	}
	var axes [][]string
	for i, axis := range goldenfile.Axes {
		if slices.ContainsFunc(cards, func(c card) bool { return len(counts(c.Figures, axis)) > 0 }) {
			header = append(header, capitalised(axisTitles[i]))
			axes = append(axes, axis)
		}
	}
	m.line("\n| %s |\n%s|", strings.Join(header, " | "), strings.Repeat("|---", len(header)))
	for i, c := range cards[:min(len(cards), m.runs)] {
		row := []string{m.cell(c.Suite.Name), m.cell(c.Model) + origin(c.Figures) + "<br>" + c.size}
		if changes != nil {
			row = append(row, changes[i])
		}
		for _, axis := range axes {
			row = append(row, figuresCell(counts(c.Figures, axis)))
		}
		m.line("| %s |", strings.Join(row, " | "))
	}
	if len(cards) > m.runs {
		m.cut = true
		m.line("\n… and %s.", terminal.Count(len(cards)-m.runs, "more run"))
	}
}

func origin(run *outcome.Figures) string { return strings.TrimPrefix(Label(run), run.Model) }

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func changeCounts(run *outcome.Run) string {
	parts := changeSummary(run)
	if len(parts) == 0 {
		parts = []string{"none"}
	} else if run.Changes[0].Kind == outcome.Regressed {
		parts[0] = "**" + parts[0] + "**"
	}
	for _, state := range runStates(run) {
		parts = append(parts, "**"+state+"**")
	}
	return strings.Join(parts, "<br>")
}

func figuresCell(figures []count) string {
	parts := make([]string, len(figures))
	for i, c := range figures {
		parts[i] = c.String()
		if c.before != c.today {
			parts[i] = "**" + parts[i] + "**"
		}
	}
	return strings.Join(parts, "<br>")
}

func (m *markdown) trouble(t trouble) {
	m.line("- **%s** %s", m.code(t.subject), m.prose(t.message))
	if t.isDiff && len(t.detail) > 0 {
		m.fenced("diff", t.detail)
	} else if len(t.detail) > 0 {
		m.fenced("text", t.detail)
	}
	for _, remark := range m.someLines(t.remarks) {
		if remark != volatileHint { // which is markdown already
			remark = m.prose(remark)
		}
		m.line("  - %s", remark)
	}
}

func (m *markdown) notes(cards []card, gaps []outcome.Unrecorded) {
	var lines []string
	for _, c := range cards {
		for _, note := range c.allNotes() {
			lines = append(lines, m.code(runName(c.Figures))+" "+m.prose(note))
		}
	}
	for _, gap := range gaps {
		if len(gap.Pending) > 0 {
			lines = append(lines, m.code(gap.Suite.Name)+" "+m.prose(pendingNote(gap.Source, gap.Pending)))
		}
	}
	if len(lines) > 0 {
		m.line("\n### Notes\n")
		m.list(len(lines), m.runs, false, func(i int) { m.line("- %s", lines[i]) })
	}
}

func (m *markdown) leads(cards []card) {
	led := slices.DeleteFunc(slices.Clone(cards), func(c card) bool { return c.lead == "" })
	if len(led) > 0 {
		m.line("")
		m.list(len(led), m.runs, false, func(i int) { m.line("- %s %s", m.code(runName(led[i].Figures)), led[i].lead) })
	}
}
