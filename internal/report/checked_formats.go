package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Checked prints what follows the verdicts of `check`: each model's tally and broken rules, and what was not checked.
func Checked(s *terminal.Screen, r *outcome.Report) {
	for _, run := range r.Runs {
		Tally(s, run)
		for _, note := range notes(run) {
			s.Line("  %s", terminal.Faint.Sprintf("%s", note))
		}
		printBreaches(s, run)
		s.Line("")
	}
	if rules := unappliedRules(r); len(rules) > 0 {
		s.Line("%s", terminal.Yellow.Sprintf("%s:", unappliedTitle))
		s.Block("  ", strings.Join(rules, "\n")+"\n\n")
	}
	for _, t := range troubles(r) {
		s.Line("%s %s %s.", terminal.Red.Sprintf("%s:", t.kind), t.subject, t.message)
	}
	for _, step := range nextSteps(r) {
		s.Line("%s\n  %s", step.sentence, step.command)
	}
}

// Headline is the last line of `check` where a count would span models.
func Headline(r *outcome.Report) string { return headline(r) + "." }

func printBreaches(s *terminal.Screen, run *outcome.Run) {
	if len(run.Traffic.Breaches) == 0 {
		return
	}
	s.Line("\n  Broken rules, by %ss:", run.Traffic.Noun)
	width := len(strconv.Itoa(run.Traffic.Breaches[0].Records))
	indent := strings.Repeat(" ", width+4)
	for _, b := range run.Traffic.Breaches {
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

func (m *markdown) breaches(r *outcome.Report) {
	for _, run := range r.Runs[:min(len(r.Runs), m.runs)] {
		if run.Traffic == nil || len(run.Traffic.Breaches) == 0 {
			continue
		}
		m.line("\n### Broken rules: %s\n", m.code(run.Model))
		m.list(len(run.Traffic.Breaches), m.entries, true, func(i int) {
			b := run.Traffic.Breaches[i]
			m.line("- **%s** %s", m.code(clauseOf(b.Fault)), m.prose(Placed("in "+breachShare(run, b), b.Spot)))
			m.line("  - %s", m.code(strings.TrimSuffix(exampleName(b)+": "+b.Written, ": ")))
			m.line("  - _finding:_ %s", m.prose(b.Message))
		})
	}
	if rules := unappliedRules(r); len(rules) > 0 {
		m.line("\n### %s\n", unappliedTitle)
		m.list(len(rules), m.entries, true, func(i int) { m.line("- %s", m.code(rules[i])) })
	}
}

func (a *annotations) breaches(r *outcome.Report) {
	for _, run := range r.Runs {
		if run.Traffic == nil {
			continue
		}
		for _, b := range run.Traffic.Breaches[:min(len(run.Traffic.Breaches), a.fold)] {
			a.add(
				"error",
				b.Spot.Place(),
				clauseOf(b.Fault)+": "+run.Model,
				"in "+breachShare(run, b),
				exampleName(b)+"  "+b.Written,
				b.Message,
			)
		}
	}
	if rules := unappliedRules(r); len(rules) > 0 {
		a.add("warning", source.Place{}, unappliedTitle, rules...)
	}
}

func (h *htmlSummary) breaches(r *outcome.Report) {
	if r.Checked == nil {
		return
	}
	h.Printf(`<div id="checked">`)
	for _, run := range r.Runs {
		if len(run.Traffic.Breaches) > 0 {
			h.Printf(
				`<section class="breaches"><h2>Broken rules <span class="aside">by %ss of %s</span></h2><div class="panel">`,
				run.Traffic.Noun,
				run.Model,
			)
			for _, b := range run.Traffic.Breaches {
				h.breach(run, b)
			}
			h.Printf("</div></section>\n")
		}
	}
	if rules := unappliedRules(r); len(rules) > 0 {
		h.Printf(`<section id="unapplied"><h2>%s</h2><ul>`, unappliedTitle)
		for _, rule := range rules {
			h.Printf("<li><code>%s</code></li>", rule)
		}
		h.Printf("</ul></section>\n")
	}
	h.Printf("</div>\n")
}

func (h *htmlSummary) breach(run *outcome.Run, b *outcome.Breach) {
	h.Printf(`<div class="entry"><span class="badge bad" title="%s">%d</span><div>`, breachShare(run, b), b.Records)
	h.Printf(`<p><b>%s</b> <span class="place">%s</span></p>`, clauseOf(b.Fault), line(b.Spot))
	h.Printf(
		`<p class="note">%s</p><p class="transition">%s</p><p class="finding">%s</p></div></div>`+"\n",
		exampleName(b),
		b.Written,
		b.Message,
	)
}

// failingFirst returns a run's records in the order of the page.
func failingFirst(run *outcome.Run) []outcome.Case {
	passes := func(c outcome.Case) bool { return len(c.Record.Faults) == 0 }
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(run.Cases), passes),
		slices.DeleteFunc(slices.Clone(run.Cases), func(c outcome.Case) bool { return !passes(c) }),
	)
}

// traffic gives a model a grid of its own, since no two answered the same conversation.
func (p *pagePools) traffic(run *outcome.Run) *value.Value {
	rows := value.Map(failingFirst(run), func(c outcome.Case) *value.Value {
		turns := value.NewArray()
		if c.Detail != nil {
			turns = p.dialogue(c)
		}
		cell := value.NewObject(
			"state", c.Bucket(),
			"turns", turns,
			"abridged", value.UnlessZero(c.Detail == nil),
			"place", shownLine(c.Record.Place.String()),
			"breaks", unlessEmpty(
				value.Map(c.Record.Faults, func(f outcome.Fault) *value.Value { return shownFinding(faultFinding(f)) }),
			),
			"command", shownLine(importCommand(c.Record)),
		)
		return value.Verbatim(
			value.NewObject("id", shownLine(c.Record.ID), "opening", shownLine(c.Record.Prompt), "cells", value.NewArray(cell)).
				JSON(),
		)
	})
	return value.NewObject(
		"name", shownLine(run.Suite.Name),
		"models", value.NewArray(shownLine(run.Model)),
		"rows", rows,
	)
}

// dialogue returns a conversation's turns, with what the system and the user said between them.
func (p *pagePools) dialogue(c outcome.Case) *value.Value {
	turns, said := value.NewArray(), c.Detail.Conversation.Events
	sayUpTo := func(turn int) {
		for ; len(said) > 0 && said[0].Turn <= turn; said = said[1:] {
			role := map[conversation.Kind]string{conversation.System: "system", conversation.User: "user"}[said[0].Kind]
			turns.Kids = append(
				turns.Kids,
				*p.turns.add(value.NewObject("role", role, "text", shownBlock(said[0].Text))),
			)
		}
	}
	for i, answer := range c.Detail.Answers {
		sayUpTo(i + 1)
		turns.Kids = append(turns.Kids, *p.turn(answer))
	}
	sayUpTo(len(c.Detail.Answers) + 1)
	return turns
}

// trafficSuite has a test for each record. Ids may repeat in a log, and no two records may share a test.
func trafficSuite(run *outcome.Run, s *testSuite) *testSuite {
	for _, c := range run.Cases {
		name := c.Record.ID
		if s.byName[name] != nil {
			name = placedIn(name, c.Record.Place.String())
		}
		test := s.at(name, c.Record.Place)
		for _, f := range c.Record.Faults {
			test.fail(clauseOf(f), f.Written, Placed(f.Message, f.Spot))
		}
		if command := importCommand(c.Record); command != "" {
			test.lines = append(test.lines, "keep it as a regression case with: "+command)
		}
	}
	for _, b := range run.Traffic.Breaches {
		s.output = append(s.output, breachShare(run, b)+": "+FindingLine(
			contract.Finding{Clause: clauseOf(b.Fault), Spot: b.Spot, Message: exampleName(b)},
		))
	}
	s.output = append(s.output, unlistedNotes(run)...)
	return s
}

// inputSuite fails for what could not be read, and skips the rules that never applied.
func inputSuite(r *outcome.Report) *testSuite {
	s := &testSuite{name: "(input)"}
	for _, t := range troubles(r) {
		s.at(t.kind, source.Place{}).
			fail(strings.ToLower(t.kind), t.subject, append([]string{t.message}, t.detail...)...)
	}
	for _, rule := range r.Checked.Unapplied {
		s.at(Placed(rule.Name, rule.Spot), source.Place{}).pending = "the rule never applied"
	}
	return s
}
