package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Checked prints what follows the verdicts of `check`: each model's tally and broken rules, and what was not checked.
func Checked(s *terminal.Screen, c *outcome.Checked) {
	for _, t := range c.Models {
		trafficCard(t).print(s)
		if more := failingOnlyByResult(t); more > 0 {
			s.Line("  %s", terminal.Faint.Sprintf("of the %d failing, %d failed only for a result", t.Failing, more))
		}
		for _, note := range trafficNotes(t) {
			s.Line("  %s", terminal.Faint.Sprintf("%s", note))
		}
		printBreaches(s, t)
		s.Line("")
	}
	if rules := unappliedRules(c); len(rules) > 0 {
		s.Line("%s", terminal.Yellow.Sprintf("%s:", unappliedTitle))
		s.Block("  ", strings.Join(rules, "\n")+"\n\n")
	}
	for _, t := range inputTroubles(c) {
		s.Line("%s %s %s.", terminal.Red.Sprintf("%s:", t.kind), t.subject, t.message)
	}
	for _, step := range importSteps(c) {
		s.Line("%s\n  %s", step.sentence, step.command)
	}
}

// Headline is the last line of `check` where a count would span models.
func Headline(c *outcome.Checked) string { return checkedHeadline(c) + "." }

func printBreaches(s *terminal.Screen, t *outcome.Traffic) {
	if len(t.Breaches) == 0 {
		return
	}
	s.Line("\n  Broken rules, by %ss:", t.Noun)
	width := len(strconv.Itoa(t.Breaches[0].Records))
	indent := strings.Repeat(" ", width+4)
	for _, b := range t.Breaches {
		s.Line(
			"  %s  %s  %s",
			terminal.Red.Sprintf("%*d", width, b.Records),
			terminal.Bold.Sprintf("%s", clauseOf(b.Fault)),
			terminal.Faint.Sprintf("%s", line(b.Spot)),
		)
		s.Line("%s%s  %s", indent, terminal.Faint.Sprintf("%s", exampleName(b)), b.Written)
		s.Line("%s%s", indent, b.Message)
	}
}

func (m *markdown) breaches(c *outcome.Checked) {
	for _, t := range c.Models[:min(len(c.Models), m.runs)] {
		if len(t.Breaches) == 0 {
			continue
		}
		m.line("\n### Broken rules: %s\n", m.code(t.Model))
		m.list(len(t.Breaches), m.entries, true, func(i int) {
			b := t.Breaches[i]
			m.line("- **%s** %s", m.code(clauseOf(b.Fault)), m.prose(Placed("in "+breachShare(t, b), b.Spot)))
			m.line("  - %s", m.code(strings.TrimSuffix(exampleName(b)+": "+b.Written, ": ")))
			m.line("  - _finding:_ %s", m.prose(b.Message))
		})
	}
	if rules := unappliedRules(c); len(rules) > 0 {
		m.line("\n### %s\n", unappliedTitle)
		m.list(len(rules), m.entries, true, func(i int) { m.line("- %s", m.code(rules[i])) })
	}
}

func (a *annotations) breaches(c *outcome.Checked) {
	for _, t := range c.Models {
		for _, b := range t.Breaches[:min(len(t.Breaches), a.fold)] {
			a.add(
				"error",
				b.Spot.Place(),
				clauseOf(b.Fault)+": "+t.Model,
				"in "+breachShare(t, b),
				exampleName(b)+"  "+b.Written,
				b.Message,
			)
		}
	}
	if rules := unappliedRules(c); len(rules) > 0 {
		a.add("warning", source.Place{}, unappliedTitle, rules...)
	}
}

func (h *htmlSummary) breaches(c *outcome.Checked) {
	h.Printf(`<div id="checked">`)
	for _, t := range c.Models {
		if len(t.Breaches) > 0 {
			h.Printf(
				`<section class="breaches"><h2>Broken rules <span class="aside">by %ss of %s</span></h2><div class="panel">`,
				t.Noun,
				t.Model,
			)
			for _, b := range t.Breaches {
				h.breach(t, b)
			}
			h.Printf("</div></section>\n")
		}
	}
	if rules := unappliedRules(c); len(rules) > 0 {
		h.Printf(`<section id="unapplied"><h2>%s</h2><ul>`, unappliedTitle)
		for _, rule := range rules {
			h.Printf("<li><code>%s</code></li>", rule)
		}
		h.Printf("</ul></section>\n")
	}
	h.Printf("</div>\n")
}

func (h *htmlSummary) breach(t *outcome.Traffic, b *outcome.Breach) {
	view := viewOf(&t.Figures, "rule", printable.Line(clauseOf(b.Fault)))
	h.Printf(`<div class="entry"><span class="badge bad" title="%s">%d</span><div><p>`, breachShare(t, b), b.Records)
	h.Printf(`<button class="link" data-view="%s">%s</button>`, view, clauseOf(b.Fault))
	h.Printf(` <span class="place">%s</span></p>`, line(b.Spot))
	h.Printf(`<p class="note">First in <button class="link" data-view="%s" data-opens>%s</button></p>`, view, exampleName(b))
	h.Printf(`<p class="transition">%s</p><p class="finding">%s</p></div></div>`+"\n", b.Written, b.Message)
}

// failing ends a card's list with what its count of failures is made of.
func (h *htmlSummary) failing(t *outcome.Traffic) {
	h.Printf("<dt>failing</dt><dd>")
	h.countLink(&t.Figures, terminal.Count(t.Failing, t.Noun), "bucket", "fails")
	if more := failingOnlyByResult(t); more > 0 {
		h.Printf(": %d for a call or an answer, as in the bar, and ", t.Failing-more)
		h.countLink(&t.Figures, fmt.Sprintf("%d only for a result", more), "bucket", "fails-by-result")
	}
	h.Printf("</dd></dl>")
}

// failingFirst returns a run's records in the order of the page.
func failingFirst(t *outcome.Traffic) []*outcome.Record {
	passes := func(c *outcome.Record) bool { return len(c.Faults) == 0 }
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(t.Records), passes),
		slices.DeleteFunc(slices.Clone(t.Records), func(c *outcome.Record) bool { return !passes(c) }),
	)
}

// traffic gives a model a grid of its own, since no two answered the same conversation.
func (p *pagePools) traffic(t *outcome.Traffic) *value.Value {
	rows := value.Map(failingFirst(t), func(c *outcome.Record) *value.Value {
		turns := value.NewArray()
		if c.Detail != nil {
			turns = p.dialogue(c.Detail, telling{})
		}
		cell := value.NewObject(
			"state", c.Bucket,
			"fails", value.UnlessZero(slices.ContainsFunc(c.Faults, isError)),
			"turns", turns,
			"abridged", value.UnlessZero(c.Detail == nil),
			"place", shownLine(c.Place.String()),
			"breaks", unlessEmpty(value.Map(c.Faults, shownFault)),
			"command", shownLine(importCommand(c, isError)),
		)
		return value.Verbatim(
			value.NewObject("id", shownLine(c.ID), "opening", shownLine(c.Prompt), "cells", value.NewArray(cell)).
				JSON(),
		)
	})
	return value.NewObject(
		"name", shownLine(t.Suite.Name),
		"models", value.NewArray(shownLine(t.Model)),
		"rows", rows,
	)
}

func shownFault(f outcome.Fault) *value.Value {
	return shownFinding(faultFinding(f)).With("call", value.UnlessZero(f.Call))
}

// trafficSuite has a test for each record. Ids may repeat in a log, and no two records may share a test.
func trafficSuite(t *outcome.Traffic) *testSuite {
	s := &testSuite{name: runName(&t.Figures), output: trafficCard(t).lines()}
	for _, c := range t.Records {
		name := c.ID
		if s.byName[name] != nil {
			name = placedIn(name, c.Place.String())
		}
		test := s.at(name, c.Place)
		for _, f := range c.Faults {
			test.fail(clauseOf(f), f.Written, Placed(f.Message, f.Spot))
		}
		if command := importCommand(c, isError); command != "" {
			test.lines = append(test.lines, "keep it as a regression case with: "+command)
		}
	}
	for _, b := range t.Breaches {
		s.output = append(s.output, breachShare(t, b)+": "+FindingLine(
			contract.Finding{Clause: clauseOf(b.Fault), Spot: b.Spot, Message: exampleName(b)},
		))
	}
	s.output = append(s.output, unlistedNotes(t)...)
	return s
}

// inputSuite fails for what could not be read, and skips the rules that never applied.
func inputSuite(c *outcome.Checked) *testSuite {
	s := &testSuite{name: "(input)"}
	for _, t := range inputTroubles(c) {
		s.at(t.kind, source.Place{}).
			fail(strings.ToLower(t.kind), t.subject, append([]string{t.message}, t.detail...)...)
	}
	for _, rule := range c.Unapplied {
		s.at(Placed(rule.Name, rule.Spot), source.Place{}).pending = "the rule never applied"
	}
	return s
}
