package report_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/recorder"
)

var publishedFormats = []string{"markdown", "github", "junit", "html", "svg"}

func rendered(t *testing.T, name string, r *outcome.Report, o report.Options) string {
	t.Helper()
	var out strings.Builder
	format := report.Formats[slices.IndexFunc(report.Formats, func(f report.Format) bool { return f.Name == name })]
	if err := format.Write(&out, r, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is absent or out of order in:\n%s", part, text)
		}
	}
}

var styleOrScript = regexp.MustCompile(`(?s)<style>.*?</style>|<script.*?</script>`)

// readable drops what a reader does not see, so that a word in the page's script cannot pass a test.
func readable(output string) string {
	text := html.UnescapeString(styleOrScript.ReplaceAllString(output, ""))
	return strings.ToLower(strings.NewReplacer("`", "", "**", "", "%3A", ":", "%2C", ",").Replace(text))
}

func TestEveryFormatShowsWhatFailsTheGateAndWhatItDidNotCheck(t *testing.T) {
	const golden = "golden/depot/openai+large.golden"
	edited := func(file, old, replacement string) func(*reporttest.Workspace) *outcome.Report {
		return func(w *reporttest.Workspace) *outcome.Report {
			w.Edit(file, old, replacement)
			return w.Replay()
		}
	}
	altered := func(alter func(*outcome.Report)) func(*reporttest.Workspace) *outcome.Report {
		return func(w *reporttest.Workspace) *outcome.Report {
			r := w.Replay()
			alter(r)
			return r
		}
	}
	for name, c := range map[string]struct {
		report func(*reporttest.Workspace) *outcome.Report
		status outcome.Status
		words  []string
	}{
		"a regression":  {edited(reporttest.SuiteFile, "south, east]", "south]"), outcome.Differs, []string{"regressed", "valid 3→2"}},
		"a lost case":   {edited(reporttest.SuiteFile, "  - {id: d-west, prompt: Go west.}\n", ""), outcome.Differs, []string{"removed", "orphan", "d-west.json"}},
		"staleness":     {edited(reporttest.SuiteFile, "Plan a route.", "Plan a trip."), outcome.Stale, []string{"stale"}},
		"a new case":    {edited(reporttest.SuiteFile, "cases:\n", "cases:\n  - {id: new, prompt: Hello.}\n"), outcome.Stale, []string{"missing"}},
		"a pending one": {edited(reporttest.SuiteFile, "cases:\n", "cases:\n  - {id: new, prompt: Hello., pending: no key}\n"), outcome.Clean, []string{"pending", "no key"}},
		"a wrong tally": {edited(golden, "cases=4", "cases=5"), outcome.Differs, []string{"tally"}},
		"must_pass": {
			edited(reporttest.SuiteFile, "cases:\n", "models: [{model: openai/large, must_pass: true}]\ncases:\n"), outcome.Differs, []string{"accept"},
		},
		"an unrecorded case": {altered(func(r *outcome.Report) {
			r.Unrecorded, r.Runs = []outcome.Unrecorded{{Suite: r.Runs[0].Suite, Cases: []string{"d-west"}}}, nil
		}), outcome.Stale, []string{"missing"}},
		"a retired run": {altered(func(r *outcome.Report) { r.Base, r.Retired = "main", []string{"golden/depot/old.golden"} }), outcome.Differs, []string{"removed", "old.golden"}},
		"a failed program": {altered(func(r *outcome.Report) {
			r.Runs[0].Failures = []outcome.Problem{{Key: r.Runs[0].Cases[0].Key, Message: "it crashed"}}
		}), outcome.Failed, []string{"failed"}},
		"labels and notes": {altered(func(r *outcome.Report) {
			r.Runs[0].Scripted, r.Runs[1].Imported, r.Runs[0].Unchecked, r.Runs[1].Abstained = true, true, 2, 1
		}), outcome.Clean, []string{"large (scripted)", "small (imported)", "not checked", "oracle_abstained"}},
		"samples": {func(w *reporttest.Workspace) *outcome.Report {
			w.Record(recorder.Options{Model: reporttest.Large, Samples: 2, Cases: []string{"a-*"}}, func(string) reporttest.Answer { return reporttest.Route("nowhere") })
			w.Accept()
			return w.Replay()
		}, outcome.Clean, []string{"pass^2 0.00", "flipping: a-north"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.report(reporttest.Depot(t))
			if r.Status() != c.status {
				t.Fatalf("the status is %d, want %d", r.Status(), c.status)
			}
			for _, format := range publishedFormats {
				text := readable(rendered(t, format, r, report.Options{}))
				for _, word := range c.words {
					if !strings.Contains(text, word) {
						t.Errorf("%s lacks %q:\n%s", format, word, text)
					}
				}
			}
			if _, failures := parseJUnit(t, r); (failures > 0) != (c.status != outcome.Clean) {
				t.Errorf("junit has %d failures for the status %d", failures, c.status)
			}
		})
	}
}

func TestEveryFormatGivesTheSameBytesInAnotherFolder(t *testing.T) {
	first, second := reporttest.ChangedDepot(t).Replay(), reporttest.ChangedDepot(t).Replay()
	for _, format := range publishedFormats {
		if rendered(t, format, first, report.Options{}) != rendered(t, format, second, report.Options{}) {
			t.Errorf("%s differs between two runs", format)
		}
	}
}

func TestNoFormatHoldsAFigureAcrossModels(t *testing.T) {
	r := reporttest.Crowd(t, 1003)
	r.Runs = append(r.Runs, reporttest.Crowd(t, 2011).Runs[0])
	r.Runs[1].Model, r.Runs[1].Suite = reporttest.Small, r.Runs[0].Suite
	sumOrMean := regexp.MustCompile(`\b(3,?014|1,?507|6,?028)\b`)
	for _, format := range publishedFormats {
		text := readable(rendered(t, format, r, report.Options{}))
		if wantInOrder(t, text, "1003", "2011"); sumOrMean.MatchString(text) {
			t.Errorf("%s holds %s", format, sumOrMean.FindString(text))
		}
	}
}

func TestNoFormatLetsTextActOnATerminalOrARunner(t *testing.T) {
	r := reporttest.HostileReport(t)
	for _, format := range publishedFormats {
		output := rendered(t, format, r, report.Options{})
		if !utf8.ValidString(output) || strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && !printable.Is(r) }) {
			t.Errorf("%s holds a character that is not printable", format)
		}
		if !strings.Contains(output, "pwned") {
			t.Errorf("%s has dropped the text", format)
		}
		for line := range strings.Lines(output) {
			if strings.HasPrefix(strings.TrimSpace(line), "::error::") || strings.Contains(line, "##[") {
				t.Errorf("%s holds a runner's command: %s", format, line)
			}
		}
	}
}
