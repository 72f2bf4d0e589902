package report

import (
	"io"
	"strings"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/chart"
	"github.com/callpact/callpact/internal/report/markup"
	"github.com/callpact/callpact/internal/report/page"
)

// htmlSummary is the top of the page: the outcome, each model's figures, and what else fails the gate.
type htmlSummary struct{ markup.Builder }

// HTML renders a replay as one page that needs no network. The replay must have kept its details.
func HTML(w io.Writer, r *outcome.Report, _ Options) error {
	r = r.Concealed()
	var h htmlSummary
	h.header(r)
	h.Printf(`<section id="changes" hidden><h2>Changes</h2></section>` + "\n")
	h.models(r)
	h.troubles(r)
	h.breaches(r)
	return page.Page{Title: "callpact: " + headline(r), Summary: h.String(), Data: pageData(r)}.Write(w)
}

func (h *htmlSummary) header(r *outcome.Report) {
	tone, symbol := "bad", "✕"
	if r.Status() == outcome.Clean {
		tone, symbol = "good", "✓"
	}
	h.Printf(`<header><p class="eyebrow"><b>callpact</b> %s · exit code %d`, verbOf(r), int(r.Status()))
	if r.Base != "" {
		h.Printf(" · compared with the goldens at <code>%s</code>", r.Base)
	}
	h.Printf(`</p><h1><span class="seal %s" aria-hidden="true">%s</span>%s</h1>`+"\n", tone, symbol, headline(r))
	if steps := nextSteps(r); len(steps) > 0 {
		h.Printf(`<ul class="steps" aria-label="Next steps">`)
		for _, step := range steps {
			h.Printf("<li>%s <code>%s</code></li>\n", step.sentence, step.command)
		}
		h.Printf("</ul>")
	}
	h.Printf("</header>\n")
}

func (h *htmlSummary) models(r *outcome.Report) {
	h.Printf(`<section id="models"><h2>Models</h2><div class="cards">` + "\n")
	for _, run := range r.Runs {
		h.card(run)
	}
	h.Printf("</div>")
	h.notices(r)
	for _, gap := range r.Unrecorded {
		if len(gap.Pending) > 0 {
			h.Printf(`<p class="note">%s · %s</p>`, gap.Suite.Name, pendingNote(gap.Source, gap.Pending))
		}
	}
	h.Printf("</section>\n")
}

func (h *htmlSummary) card(run *outcome.Run) {
	c := chartOf(run)
	h.Printf(`<article class="card"><p class="eyebrow">%s · %s</p><h3>%s</h3>`, c.Suite, size(run), c.Model)
	h.Printf(
		`<p class="caption">%s</p><svg class="bar" width="100%%" height="24" role="img" aria-label="%s">`,
		c.Caption,
		tallyLines(run)[0],
	)
	c.Bar(&h.Builder)
	h.Printf(`</svg><ul class="legend">`)
	for _, segment := range c.Segments {
		h.Printf(`<li><svg width="%[1]d" height="%[1]d" aria-hidden="true">`, chart.SwatchSize)
		segment.Swatch(&h.Builder, 0, 0)
		bucket, _, _ := strings.Cut(segment.Label, " ")
		h.Printf("</svg>")
		h.countLink(run, segment.Label, "bucket", bucket)
		h.Printf("</li>")
	}
	h.Printf("</ul><dl>")
	for i, axis := range goldenfile.Axes[1:] {
		if figures := counts(run, axis); len(figures) > 0 {
			h.Printf("<dt>%s</dt><dd>%s</dd>", axisTitles[i+1], joinCounts(figures))
		}
	}
	if states := append(changeSummary(run), runStates(run)...); len(states) > 0 {
		h.Printf("<dt>gate</dt><dd>")
		if len(run.Changes) > 0 {
			h.countLink(run, strings.Join(states, ", "), "changed", "1")
		} else {
			h.Printf("<b>%s</b>", strings.Join(states, ", "))
		}
		h.Printf("</dd></dl>")
	} else if run.Traffic != nil {
		h.Printf("</dl>")
	} else {
		h.Printf("<dt>gate</dt><dd>matches its golden</dd></dl>")
	}
	if !run.HasGolden && len(run.Changes) > 0 {
		h.Printf(`<p class="note">new: %s</p>`, noGolden(run))
	}
	if run.Samples() != nil {
		h.Printf(`<p class="note">These figures count the first sample of each case.</p>`)
	}
	for _, note := range append(allNotes(run), unlistedNotes(run)...) {
		h.Printf(`<p class="note">%s</p>`, note)
	}
	h.Printf("</article>\n")
}

func (h *htmlSummary) troubles(r *outcome.Report) {
	byKind := troublesByKind(r)
	if len(byKind) == 0 {
		return
	}
	h.Printf(`<section id="problems"><h2>Problems</h2>`)
	for _, list := range byKind {
		h.folded(len(list), func(i int) { h.trouble(list[i]) })
	}
	h.Printf("</section>\n")
}

func (h *htmlSummary) trouble(t trouble) {
	h.Printf(
		`<div class="entry"><span class="badge bad">%s</span><div><p><b>%s</b> %s</p>`,
		strings.ToLower(t.kind),
		t.subject,
		t.message,
	)
	if len(t.detail) > 0 {
		h.Printf("<pre>")
		for _, text := range t.detail {
			class := ""
			if t.isDiff {
				class = map[string]string{"- ": "bad", "+ ": "good"}[text[:min(2, len(text))]]
			}
			h.Printf(`<span class="line %s">%s</span>`, class, text)
		}
		h.Printf("</pre>")
	}
	h.folded(len(t.remarks), func(i int) { h.Printf(`<p class="note">%s</p>`, t.remarks[i]) })
	h.Printf("</div></div>\n")
}

func (h *htmlSummary) folded(length int, entry func(index int)) {
	for i := range length {
		if i == openEntries {
			h.Printf("<details><summary>Show more</summary>")
		}
		entry(i)
	}
	if length > openEntries {
		h.Printf("</details>")
	}
}
