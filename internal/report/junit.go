package report

import (
	"io"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/markup"
)

// testSuite is one run, or what belongs to no run.
type testSuite struct {
	name   string
	cases  []*testCase
	byName map[string]*testCase
	output []string
}

// testCase is one case, with all its samples.
type testCase struct {
	name  string
	place source.Place
	// kind and message are those of the first failure, and lines hold them all.
	kind, message string
	lines         []string
	pending       string
}

func (s *testSuite) at(name string, place source.Place) *testCase {
	if s.byName == nil {
		s.byName = map[string]*testCase{}
	}
	if s.byName[name] == nil {
		s.byName[name] = &testCase{name: name, place: place}
		s.cases = append(s.cases, s.byName[name])
	}
	return s.byName[name]
}

func (c *testCase) fail(kind, subject string, lines ...string) {
	if c.kind == "" {
		c.kind, c.message = kind, kind+": "+lines[0]
	}
	c.note(kind, subject, lines...)
}

// note adds what fails nothing.
func (c *testCase) note(kind, subject string, lines ...string) {
	c.lines = append(append(c.lines, kind+"  "+subject+"  "+lines[0]), prefixed("  ", lines[1:])...)
}

// JUnit renders a replay as JUnit XML.
func JUnit(w io.Writer, r *outcome.Report, o Options) error {
	r = r.Concealed()
	var suites []*testSuite
	for _, run := range r.Runs {
		suites = append(suites, runSuite(run))
	}
	for _, gap := range r.Unrecorded {
		suites = append(suites, unrecordedSuite(gap))
	}
	if len(r.Orphans)+len(r.Retired) > 0 {
		suites = append(suites, straySuite(r))
	}
	return writeSuites(w, suites, o)
}

// writeSuites gives the root no totals, for they would add models up.
func writeSuites(w io.Writer, suites []*testSuite, o Options) error {
	var b markup.Builder
	b.Printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"callpact\">\n")
	for _, s := range suites {
		s.write(&b, o.Prefix)
	}
	b.Printf("</testsuites>\n")
	_, err := io.WriteString(w, b.String())
	return err
}

func runSuite(run *outcome.Run) *testSuite {
	s := &testSuite{name: runName(&run.Figures), output: cardOf(run).lines()}
	ofSample := map[string]*testCase{}
	for _, c := range run.Cases {
		test := s.at(c.Case, c.Source.Spot.Place())
		ofSample[c.String()] = test
		if c.Missing && c.Stale {
			continue
		} else if c.Missing && c.Source.Pending != "" {
			test.pending = c.Source.Pending
		} else if c.Missing {
			test.fail("missing", c.String(), "there is no transcript", "record it with: "+recordCommand(&run.Figures))
		}
	}
	for _, problem := range run.Failures {
		s.at(problem.Case, problem.Spot.Place()).
			fail("failed", problem.String(), strings.Split(problem.Message, "\n")...)
	}
	for _, c := range run.Changes {
		if test := s.at(c.Case, c.Spot.Place()); c.Kind == outcome.Flaky || run.OnlyRegressions && !c.IsRegression() {
			test.note(c.Kind, c.String(), changeLines(c)...)
		} else {
			test.fail(c.Kind, c.String(), changeLines(c)...)
		}
	}
	if run.Dropped() {
		s.at("(whole run)", run.Suite.Spot.Place()).fail("dropped", run.Model, trendNotes(run.Trend)...)
	}
	for _, stale := range run.Stale {
		what := Placed(stale.What, stale.Spot)
		for _, sample := range stale.Cases {
			ofSample[sample].fail("stale", sample, what, "record it with: "+recordCommand(&run.Figures))
		}
		// The diff is the same for each of those cases, so it is given once.
		s.output = slices.Concat(
			s.output,
			[]string{"stale: " + what},
			prefixed("  ", stale.Diff),
			prefixed("  breaks ", stale.Breaks),
		)
	}
	for _, problem := range run.Unacceptable {
		s.at(problem.Case, problem.Spot.Place()).
			fail("unacceptable", problem.String(), strings.Split(problem.Message, "\n")...)
	}
	if run.WrongTally {
		s.at("(tally)", source.Place{File: run.Golden}).fail("tally", run.Golden, wrongTallyMessage)
	}
	return s
}

func unrecordedSuite(gap outcome.Unrecorded) *testSuite {
	s := &testSuite{name: gap.Suite.Name + " · (no model)"}
	for _, id := range gap.Cases {
		s.at(id, gap.Source(id).Spot.Place()).fail("missing", id, "no model has a transcript")
	}
	for _, id := range gap.Pending {
		c := gap.Source(id)
		s.at(id, c.Spot.Place()).pending = c.Pending
	}
	return s
}

func straySuite(r *outcome.Report) *testSuite {
	s := &testSuite{name: "(workspace)"}
	for _, file := range r.Orphans {
		s.at(file, source.Place{File: file}).fail("orphan", file, orphanMessage, "remove it with: callpact prune")
	}
	for _, file := range r.Retired {
		s.at(file, source.Place{}).fail(outcome.Removed, file, retiredMessage)
	}
	return s
}

func (s *testSuite) write(b *markup.Builder, prefix string) {
	failures, skipped := 0, 0
	for _, c := range s.cases {
		if c.kind != "" {
			failures++
		} else if c.pending != "" {
			skipped++
		}
	}
	b.Printf(
		`  <testsuite name="%s" tests="%d" failures="%d" errors="0" skipped="%d">`+"\n",
		s.name,
		len(s.cases),
		failures,
		skipped,
	)
	for _, c := range s.cases {
		b.Printf(`    <testcase classname="%s" name="%s"`, s.name, c.name)
		if c.place.File != "" {
			b.Printf(` file="%s"`, prefix+c.place.File)
		}
		if c.place.Line > 0 {
			b.Printf(` line="%d"`, c.place.Line)
		}
		switch {
		case c.kind != "":
			b.Printf(
				">\n      <failure type=\"%s\" message=\"%s\">%s</failure>\n    </testcase>\n",
				c.kind, c.message, markup.Lines(c.lines),
			)
		case c.pending != "":
			b.Printf(">\n      <skipped message=\"pending: %s\"/>\n    </testcase>\n", c.pending)
		case c.lines != nil:
			b.Printf(">\n      <system-out>%s</system-out>\n    </testcase>\n", markup.Lines(c.lines))
		default:
			b.Printf("/>\n")
		}
	}
	if len(s.output) > 0 {
		b.Printf("    <system-out>%s</system-out>\n", markup.Lines(s.output))
	}
	b.Printf("  </testsuite>\n")
}
