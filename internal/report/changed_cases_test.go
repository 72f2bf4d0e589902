package report_test

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/recorder"
)

func TestMarkdownListsACaseOnceAndFoldsQuietSuites(t *testing.T) {
	r, quiet := reporttest.Crowd(t, 2), reporttest.Depot(t).Replay()
	quiet.Runs[0].Suite.Name = "calm"
	r.Runs = append(r.Runs, quiet.Runs...)
	text := rendered(t, "markdown", r, report.Options{})
	wantInOrder(t, text, "**2 regressed**", "No verdict changed in `calm`.", "case-00000", "_also regressed:_", "case-00001")
	if strings.Count(text, "case-00000") != 1 || strings.Contains(text, "| `calm`") {
		t.Errorf("a case or a suite is repeated:\n%s", text)
	}
}

func TestMarkdownSaysThatAFixedCaseStillMisses(t *testing.T) {
	w := reporttest.New(t, "callpact: 1\ntools:\n  - {name: a, description: A., parameters: {type: object}}\n  - {name: b, description: B., parameters: {type: object}}\ncases:\n  - {id: one, prompt: Go., expect: {tools: [a]}}\n")
	w.Record(recorder.Options{Model: reporttest.Large}, func(string) reporttest.Answer { return reporttest.Answer{Text: "No."} })
	w.Accept()
	w.Record(recorder.Options{Model: reporttest.Large, Force: true}, func(string) reporttest.Answer { return reporttest.Answer{Tool: "b", Arguments: "{}"} })
	wantInOrder(t, rendered(t, "markdown", w.Replay(), report.Options{}), "### Fixed", "still misses its expectation")
}
