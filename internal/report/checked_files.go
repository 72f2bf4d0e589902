package report

import (
	"io"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/chart"
	"github.com/callpact/callpact/internal/report/page"
)

func checkedMarkdown(w io.Writer, c *outcome.Checked, o Options) error {
	var cards []card
	for _, t := range c.Models {
		cards = append(cards, trafficCard(t))
	}
	return writeMarkdown(w, checkedOpening(c), o, func(m *markdown) {
		m.tallies(cards, nil)
		m.breaches(c)
		m.troubles(inputTroubles(c))
		m.notes(cards, nil)
	})
}

func checkedGitHub(w io.Writer, c *outcome.Checked, o Options) error {
	a := newAnnotations(o)
	a.breaches(c)
	a.troubles(inputTroubles(c))
	closing := Headline(c)
	for _, step := range importSteps(c) {
		closing = step.String()
	}
	a.add("notice", source.Place{}, "callpact: "+checkedHeadline(c), closing)
	for _, t := range c.Models {
		a.card(trafficCard(t))
	}
	_, err := io.WriteString(w, a.String())
	return err
}

func checkedJUnit(w io.Writer, c *outcome.Checked, o Options) error {
	var suites []*testSuite
	for _, t := range c.Models {
		suites = append(suites, trafficSuite(t))
	}
	if input := inputSuite(c); len(input.cases) > 0 {
		suites = append(suites, input)
	}
	return writeSuites(w, suites, o)
}

func checkedHTML(w io.Writer, c *outcome.Checked, _ Options) error {
	var h htmlSummary
	h.header(checkedOpening(c))
	h.troubles(inputTroubles(c))
	h.Printf(changesSection)
	h.Printf(modelsSection)
	for _, t := range c.Models {
		h.openCard(trafficCard(t))
		h.failing(t)
		h.closeCard(slices.Concat(trafficCard(t).allNotes(), unlistedNotes(t)))
	}
	h.Printf("</div></section>\n")
	h.breaches(c)
	pools := newPagePools()
	data := pools.data(value.Map(c.Models, pools.traffic))
	return page.Page{Title: "callpact: " + checkedHeadline(c), Summary: h.String(), Data: data}.Write(w)
}

func checkedSVG(w io.Writer, c *outcome.Checked, _ Options) error {
	var charts []chart.Chart
	for _, t := range c.Models {
		charts = append(charts, trafficCard(t).chart())
	}
	return writeCharts(w, charts, checkedOpening(c), inputTroubles(c))
}
