package report_test

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/recorder"
)

type junitDocument struct {
	Attributes []xml.Attr `xml:",any,attr"`
	Suites     []struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Skipped  int    `xml:"skipped,attr"`
		Cases    []struct {
			Name    string `xml:"name,attr"`
			Failure struct {
				Type string `xml:"type,attr"`
				Text string `xml:",chardata"`
			} `xml:"failure"`
			Skipped struct {
				Message string `xml:"message,attr"`
			} `xml:"skipped"`
		} `xml:"testcase"`
	} `xml:"testsuite"`
}

func parseJUnit(t *testing.T, r *outcome.Report) (document junitDocument, failures int) {
	t.Helper()
	if err := xml.Unmarshal([]byte(rendered(t, "junit", r, report.Options{})), &document); err != nil {
		t.Fatal(err)
	}
	for _, s := range document.Suites {
		failures += s.Failures
	}
	return document, failures
}

func TestJUnitHasASuiteForEachModelAndATestForEachCase(t *testing.T) {
	w := reporttest.Depot(t)
	w.Record(recorder.Options{Model: reporttest.Large, Samples: 2, Cases: []string{"a-*"}}, func(string) reporttest.Answer { return reporttest.Route("north") })
	w.Accept()
	w.Edit(reporttest.SuiteFile, "south, east]", "south]")
	w.Edit(reporttest.SuiteFile, "Go west.}", "Head west.}\n  - {id: e, prompt: E., pending: no key}\n  - {id: f, prompt: F.}")
	document, _ := parseJUnit(t, w.Replay())
	var got []string
	for _, s := range document.Suites {
		line := fmt.Sprintf("%s %d/%d/%d", s.Name, s.Tests, s.Failures, s.Skipped)
		for _, c := range s.Cases {
			line += " " + c.Name + "=" + c.Failure.Type + c.Skipped.Message
		}
		got = append(got, line)
	}
	if want := []string{
		"depot · openai/large 6/3/1 a-north= b-east=regressed c-south= d-west=stale e=pending: no key f=missing",
		"depot · openai/small 6/2/1 a-north= b-east= c-south= d-west=stale e=pending: no key f=missing",
	}; !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	wantInOrder(t, document.Suites[0].Cases[1].Failure.Text, "valid → semantic_violation", "\n  known-depot", "\n  cause: the catalog depots changed")
	if len(document.Attributes) != 1 {
		t.Errorf("the root has more than its name: %v", document.Attributes)
	}
}

func TestJUnitGivesHostileTextBackAsText(t *testing.T) {
	document, _ := parseJUnit(t, reporttest.HostileReport(t))
	want, first := printable.Line(reporttest.Hostile), document.Suites[0]
	if first.Name != want+" · "+want || first.Cases[0].Name != want {
		t.Errorf("the names are %q and %q", first.Name, first.Cases[0].Name)
	}
	wantInOrder(t, first.Cases[0].Failure.Text, "<script>", "]]>", "&amp;")
}
