package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/recorder"
)

func TestMarkdownPutsRegressionsFirst(t *testing.T) {
	wantInOrder(t, rendered(t, "markdown", reporttest.ChangedDepot(t).Replay(), report.Options{}),
		"## ❌ callpact: Verdicts regressed\n", "| `depot` | `openai/small`", "**valid 1→2**",
		"### Regressed: `depot` · `openai/large`", "- **`b-east`** valid → ",
		"  - `known-depot` (`cases/depot/suite.yaml:20`): ", "_cause:_ the catalog depots changed",
		"### Fixed", "### Next steps", "`callpact accept depot`")
}

func TestMarkdownKeepsACallInOneCodeSpan(t *testing.T) {
	w := reporttest.Depot(t)
	w.Record(recorder.Options{Model: reporttest.Large, Force: true, Cases: []string{"a-north"}}, func(string) reporttest.Answer { return reporttest.Route("the far _north_") })
	wantInOrder(t, rendered(t, "markdown", w.Replay(), report.Options{}), "valid → semantic_violation", "`\"the far _north_\"`")
}

func TestMarkdownShowsACauseOfStalenessOnce(t *testing.T) {
	w := reporttest.Depot(t)
	w.Edit(reporttest.SuiteFile, "Plan a route.", "Plan a trip.")
	text := rendered(t, "markdown", w.Replay(), report.Options{})
	if wantInOrder(t, text, "### Stale", "```diff", "Plan a trip.", reporttest.Large, reporttest.Small); strings.Count(text, "Plan a trip.") != 1 {
		t.Errorf("the cause is repeated:\n%s", text)
	}
}

func TestMarkdownFoldsLongLists(t *testing.T) {
	r := reporttest.Crowd(t, 10)
	wantInOrder(t, rendered(t, "markdown", r, report.Options{}), "case-00000", "<details><summary>Show 5 more", "case-00009", "</details>")
	if strings.Contains(rendered(t, "markdown", r, report.Options{All: true}), "<details>") {
		t.Error("--all still folds")
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	manyRuns := reporttest.HostileReport(t)
	for range 320 {
		manyRuns.Runs = append(manyRuns.Runs, new(*manyRuns.Runs[0]))
	}
	for name, r := range map[string]*outcome.Report{"cases": reporttest.Crowd(t, 10_000), "runs": manyRuns} {
		for _, all := range []bool{false, true} {
			text := rendered(t, "markdown", r, report.Options{All: all})
			if len(text) >= 65_536 || strings.Count(text, "<details>") != strings.Count(text, "</details>") {
				t.Errorf("with many %s, it has %d bytes or an open fold", name, len(text))
			}
			wantInOrder(t, text, "### Regressed", "### Next steps", "cut short")
		}
	}
}

// outsideCode drops code blocks and spans as CommonMark finds them: each ends at a run of as many backticks.
func outsideCode(t *testing.T, markdown string) (outside string) {
	backticks, fence := regexp.MustCompile("`+"), ""
	for line := range strings.Lines(markdown) {
		if trimmed := strings.TrimSpace(line); fence != "" {
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
			continue
		} else if strings.HasPrefix(trimmed, "```") {
			fence = backticks.FindString(trimmed)
			continue
		}
		from, open := 0, 0
		for _, run := range backticks.FindAllStringIndex(line, -1) {
			if open == 0 {
				outside, open = outside+line[from:run[0]], run[1]-run[0]
			} else if open == run[1]-run[0] {
				from, open = run[1], 0
			}
		}
		if outside += line[from:]; open > 0 {
			t.Errorf("a code span is left open: %s", line)
		}
	}
	return outside
}

func TestMarkdownKeepsHostileTextInCode(t *testing.T) {
	text := rendered(t, "markdown", reporttest.HostileReport(t), report.Options{})
	outside := outsideCode(t, text)
	for _, live := range []string{"<script", "</script", "<img", "@", "#123", "GH-7", "[", "evil.example", "&", `\`} {
		if strings.Contains(outside, live) {
			t.Errorf("%q is outside code:\n%s", live, outside)
		}
	}
	columns := map[int]bool{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "|") {
			// To some renderers, a bar after two backslashes ends the cell.
			columns[strings.Count(line, "|")-strings.Count(line, `\|`)+strings.Count(line, `\\|`)] = true
		}
	}
	if len(columns) != 1 {
		t.Errorf("a bar splits a cell of the table:\n%s", text)
	}
}
