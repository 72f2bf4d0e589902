package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/recorder"
)

func TestAnnotationsStartWithRegressionsOnTheBrokenRule(t *testing.T) {
	w := reporttest.ChangedDepot(t)
	w.Write("transcripts/gone/_context/x.json", "{}")
	text := rendered(t, "github", w.Replay(), report.Options{Prefix: "evals/"})
	if want := "::error file=evals/cases/depot/suite.yaml,line=20,title=regressed%3A b-east · depot · openai/large::valid → semantic_violation"; !strings.HasPrefix(text, want) {
		t.Errorf("it does not start with %q:\n%s", want, text)
	}
	wantInOrder(t, text, "%0Acause: the catalog depots changed", "::error file=evals/transcripts/gone,title=Orphan",
		"::warning file=evals/cases/depot/suite.yaml,line=4,title=fixed%3A d-west", "::notice ", "callpact accept depot")
}

func TestAnAnnotationFallsBackToTheCase(t *testing.T) {
	w := reporttest.Depot(t)
	w.Record(recorder.Options{Model: reporttest.Large, Force: true, Cases: []string{"b-east"}}, func(string) reporttest.Answer { return reporttest.Answer{Text: "No."} })
	wantInOrder(t, rendered(t, "github", w.Replay(), report.Options{}), "::error file=cases/depot/suite.yaml,line=28,title=regressed%3A b-east")
}

func TestAnnotationsFoldLongLists(t *testing.T) {
	r := reporttest.Crowd(t, 100)
	wantInOrder(t, rendered(t, "github", r, report.Options{}), "case-00000", "50 more changes")
	wantInOrder(t, rendered(t, "github", r, report.Options{All: true}), "case-00099")
}

func TestHostileTextForgesNoAnnotationOrProperty(t *testing.T) {
	command := regexp.MustCompile(`^::(error|warning|notice) (file=[^:,]+,)?(line=\d+,)?title=[^:,]+::.+\n$`)
	text := rendered(t, "github", reporttest.HostileReport(t), report.Options{})
	for line := range strings.Lines(text) {
		if !command.MatchString(line) || strings.Contains(line, "]]> %0A") {
			t.Errorf("this is not one command with escaped text: %s", line)
		}
	}
	wantInOrder(t, text, "]]> %250A")
}
