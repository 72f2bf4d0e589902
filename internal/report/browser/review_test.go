//go:build browser

package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/callpact/callpact/internal/dev/reporttest"
)

func TestTheAddressRestoresTheCaseAndTheFilters(t *testing.T) {
	b := open(t, reporttest.ChangedDepot(t).Replay())
	move := func(steps int) {
		evaluate[bool](b, `new Promise((done) => { addEventListener("popstate", () => done(true)); history.go(%d) })`, steps)
	}
	b.set("filter-bucket", "fails")
	b.click(cell(1, 1))
	b.do(chromedp.Reload())
	b.want("dialog[open] h2", "b-east")
	move(-1)
	b.want("dialog[open]")
	b.want(".grid .id", "b-east", "c-south")
	move(-1)
	b.want(".grid .id", "a-north", "b-east", "c-south", "d-west")
	move(2)
	b.want("dialog[open] h2, .grid .id", "b-east", "c-south", "b-east")
	b.click(".close")
	b.click("#filter-stale")
	b.want(".grid .id")
	b.click("#filter-clear")
	b.want(".grid .id", "a-north", "b-east", "c-south", "d-west")
	b.want(cell(3, 1)+" .badge.good", "met")
}

func TestOnlyAClickOnTheBackdropShutsThePanel(t *testing.T) {
	b := open(t, reporttest.ChangedDepot(t).Replay())
	b.click(cell(2, 1))
	const script = `{ const d = document.querySelector("dialog");
		d.querySelector(%q)?.dispatchEvent(new MouseEvent("mousedown", {bubbles: true, detail: 1}));
		d.dispatchEvent(new MouseEvent("click", {detail: %d})); d.open }`
	if !evaluate[bool](b, script, "none", 2) || !evaluate[bool](b, script, "h2", 1) {
		t.Error("a double click or a selection shut the panel")
	}
	b.do(chromedp.MouseClickXY(2, 2))
	b.want("dialog[open]")
}

func TestChangesComeFirstAndCommandsCanBeCopied(t *testing.T) {
	b := open(t, reporttest.ChangedDepot(t).Replay())
	b.do(chromedp.EmulateViewport(1280, 800))
	if bottom := evaluate[float64](b, `document.querySelector("#changes .link").getBoundingClientRect().bottom`); bottom > 400 {
		t.Errorf("the first regressed case is %.0f px down", bottom)
	}
	b.screenshot("first-screen")
	evaluate[bool](b, `navigator.clipboard.writeText = async (text) => { window.copied = text }; true`)
	b.click(".copy")
	if got := evaluate[string](b, `window.copied`); got != "callpact accept depot" {
		t.Errorf("copied %q", got)
	}
}

func TestACaseShowsItsRecordingAndWhyItIsStale(t *testing.T) {
	w := reporttest.Depot(t)
	w.Edit(reporttest.SuiteFile, "Plan a route.", "Plan a trip.")
	b := open(t, w.Replay())
	b.click(".card:last-child .legend li:last-child .link")
	b.want(".grid .id", "c-south")
	b.click(cell(1, 1))
	b.want(".turn-mark", "Turn 1")
	for selector, want := range map[string]string{".recording .note": "c-south.json", ".recording pre": `"I would rather stay."`, "pre.caution": "Plan a trip."} {
		if got := strings.Join(b.texts(selector), ""); !strings.Contains(got, want) {
			t.Errorf("%s shows %q, without %q", selector, got, want)
		}
	}
	b.screenshot("stale-case")
}

func TestAFindingLeadsToItsEvidence(t *testing.T) {
	r := reporttest.ChangedDepot(t).Replay()
	r.Runs[0].Cases[1].Detail.Answers[0].Calls[0].Findings[0].Turn = 1
	b := open(t, r)
	b.click(cell(2, 1))
	b.click("dialog .finding .link")
	b.wantInSight("turn-1")
}
