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
	h.header(openingOf(r))
	h.troubles(troubles(r))
	h.Printf(changesSection)
	h.models(r)
	for _, run := range r.Runs {
		h.sweep(run)
	}
	return page.Page{Title: "callpact: " + headline(r), Summary: h.String(), Data: pageData(r)}.Write(w)
}

func (h *htmlSummary) models(r *outcome.Report) {
	h.Printf(modelsSection)
	for _, run := range r.Runs {
		h.openCard(cardOf(run))
		h.gate(run)
		h.closeCard(cardOf(run).allNotes())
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

const changesSection = `<section id="changes" hidden><h2>Changes</h2></section>` + "\n"

const modelsSection = `<section id="models"><h2>Models</h2>` +
	`<p class="note">A bar counts each conversation once, by its worst call. Each figure leads to its rows.</p>` +
	`<div class="cards">` + "\n"

// openCard writes a model's figures, and leaves their list open.
func (h *htmlSummary) openCard(c card) {
	drawn := c.chart()
	h.Printf(`<article class="card"><p class="eyebrow">%s · %s</p><h3>%s</h3>`, drawn.Suite, c.size, drawn.Model)
	if c.lead != "" {
		h.Printf(`<p class="lead"><b>%s</b></p>`, c.lead)
	}
	h.Printf(`<p class="caption">%s</p>`, drawn.Caption)
	h.Printf(`<svg class="bar" width="100%%" height="24" role="img" aria-label="%s">`, tallyLines(c.Figures)[0])
	drawn.Bar(&h.Builder)
	h.Printf(`</svg><ul class="legend">`)
	for _, segment := range drawn.Segments {
		h.Printf(`<li><svg width="%[1]d" height="%[1]d" aria-hidden="true">`, chart.SwatchSize)
		segment.Swatch(&h.Builder, 0, 0)
		h.Printf("</svg>")
		h.countLink(c.Figures, segment.Label, "bucket", segment.Bucket)
		h.Printf("</li>")
	}
	h.Printf("</ul><dl>")
	for i, axis := range goldenfile.Axes[1:] {
		figures := counts(c.Figures, axis)
		if len(figures) == 0 {
			continue
		}
		h.Printf("<dt>%s</dt><dd>", countedTitles[i])
		for n, figure := range figures {
			if n > 0 {
				h.Printf(", ")
			}
			h.countLink(c.Figures, figure.String(), "bucket", figure.name)
		}
		h.Printf("</dd>")
	}
}

// countedTitles say what the figures below a card's bar count.
var countedTitles = [...]string{"results of calls", "expectations"}

// gate ends a card's list with how the run stands to its golden.
func (h *htmlSummary) gate(run *outcome.Run) {
	states := strings.Join(append(changeSummary(run), runStates(run)...), ", ")
	h.Printf("<dt>gate</dt><dd>")
	switch {
	case len(run.Changes) > 0:
		h.countLink(&run.Figures, states, "changed", "1")
	case len(run.Stale) > 0:
		h.countLink(&run.Figures, states, "stale", "1")
	case states != "":
		h.Printf("<b>%s</b>", states)
	default:
		h.Printf("matches its golden")
	}
	h.Printf("</dd></dl>")
	if !run.HasGolden && len(run.Changes) > 0 {
		h.Printf(`<p class="note">new: %s</p>`, noGolden(run))
	}
}

func (h *htmlSummary) closeCard(notes []string) {
	for _, note := range notes {
		h.Printf(`<p class="note">%s</p>`, note)
	}
	h.Printf("</article>\n")
}

func (h *htmlSummary) troubles(troubles []trouble) {
	if len(troubles) == 0 {
		return
	}
	h.Printf(`<section id="problems"><h2>Problems</h2>`)
	for _, list := range byKind(troubles) {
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

func (h *htmlSummary) header(top opening) {
	tone, symbol := "bad", "✕"
	if top.status == outcome.Clean {
		tone, symbol = "good", "✓"
	} else if top.byChance {
		tone, symbol = "warn", "~"
	}
	h.Printf(`<header><p class="eyebrow"><b>callpact</b> %s · exit code %d`, top.verb, int(top.status))
	if top.base != "" {
		h.Printf(" · compared with the goldens at <code>%s</code>", top.base)
	}
	h.Printf(`</p><h1><span class="seal %s" aria-hidden="true">%s</span>%s</h1>`+"\n", tone, symbol, top.headline)
	if len(top.steps) > 0 {
		h.Printf(`<ul class="steps" aria-label="Next steps">`)
		for _, step := range top.steps {
			h.Printf("<li>%s <code>%s</code></li>\n", step.sentence, step.command)
		}
		h.Printf("</ul>")
	}
	h.Printf("</header>\n")
}
