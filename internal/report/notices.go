package report

import (
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

func noticeLine(n outcome.Notice) string { return n.Kind + ": " + noticeText(n) }

func noticeText(n outcome.Notice) string {
	if n.Place.File == "" {
		return n.Message
	}
	return placedIn(n.Message, noticePlace(n))
}

func noticePlace(n outcome.Notice) string {
	if n.Place.File == "" {
		return ""
	}
	return n.Place.File + ":" + strconv.Itoa(n.Place.Line)
}

func noticeValue(n outcome.Notice) *value.Value {
	return value.NewObject(
		"kind", n.Kind,
		"message", n.Message,
		"diff", n.Diff,
		"place", value.UnlessZero(noticePlace(n)),
	)
}

func (t textReport) notices(r *outcome.Report) {
	for _, list := range streaks(r.Notices, func(n outcome.Notice) string { return n.Kind }) {
		t.folded(len(list), "", "of these", func(i int) {
			t.Line("%s %s", terminal.Yellow.Sprintf("%s:", list[i].Kind), noticeText(list[i]))
			t.diff(list[i].Diff)
		})
	}
}

func (t textReport) diff(lines []string) {
	for _, line := range lines {
		t.Line(
			"    %s",
			map[string]terminal.Colour{"- ": terminal.Red, "+ ": terminal.Green}[line[:min(2, len(line))]].Sprintf(
				"%s",
				line,
			),
		)
	}
}

func (m *markdown) notices(r *outcome.Report) {
	if len(r.Notices) == 0 {
		return
	}
	m.line("\n### For review\n")
	m.list(len(r.Notices), m.entries, false, func(i int) {
		m.line("- %s", m.prose(noticeLine(r.Notices[i])))
		for _, line := range m.someLines(r.Notices[i].Diff) {
			m.line("  - %s", m.code(line))
		}
	})
}

func (a *annotations) notices(r *outcome.Report) {
	for _, n := range r.Notices[:min(len(r.Notices), a.fold)] {
		level := "warning"
		if n.Kind == outcome.Narrowed {
			level = "notice"
		}
		a.add(level, n.Place, "callpact: "+n.Kind, append([]string{n.Message}, n.Diff...)...)
	}
}

func (h *htmlSummary) notices(r *outcome.Report) {
	for _, n := range r.Notices {
		h.Printf(`<p class="note">%s`, noticeLine(n))
		for _, line := range n.Diff {
			h.Printf("<br><code>%s</code>", line)
		}
		h.Printf("</p>")
	}
}
