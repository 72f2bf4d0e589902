//go:build browser

package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/gate/outcome"
)

func TestThePageShowsEachModelAndItsChanges(t *testing.T) {
	b := open(t, reporttest.ChangedDepot(t).Replay())
	b.want(".caption", "a schema check passes 4 of 4, the contract passes 3", "a schema check passes 2 of 4, the contract passes 2")
	b.want(".card:first-child .legend li", "valid 3", "semantic_violation 1")
	b.want("#changes .link", "b-east", "d-west", "d-west")
	b.want("#changes h3:first-of-type + * .entry:first-child :is(.badge, .note)", "regressed", "cause: the catalog depots changed (cases/depot/suite.yaml:4)")
	b.click("#changes .link")
	b.want("dialog[open] :is(h2, [aria-pressed=true] .model)", "b-east", reporttest.Large)
}

func TestFilters(t *testing.T) {
	const ids = ".grid .id"
	b := open(t, reporttest.ChangedDepot(t).Replay())
	b.want(ids, "a-north", "b-east", "c-south", "d-west")
	for text, want := range map[string][]string{"C-SOU": {"c-south"}, "rather stay": {"c-south"}, "known-depot then": {"b-east"}, "nothing-like-it": nil} {
		b.set("filter-text", text)
		b.want(ids, want...)
	}
	b.set("filter-text", "")
	b.set("filter-bucket", "schema_violation")
	b.want(ids, "b-east")
	b.set("filter-model", reporttest.Large)
	b.want("#grids .status", "No cases match the filters.")
	b.set("filter-bucket", "")
	b.want(".grid thead th", "Case", reporttest.Large)
	b.click("#filter-changed")
	b.want(ids, "b-east", "d-west")
	b.click("#filter-changed")
	b.set("filter-model", "")
	b.set("filter-bucket", "missed")
	b.want(ids, "c-south")
}

func TestTheKeyboardReachesAConversationAndComesBack(t *testing.T) {
	b := open(t, reporttest.Depot(t).Replay())
	wantFocus := func(want string) {
		t.Helper()
		if got := evaluate[string](b, `document.activeElement.ariaLabel ?? document.activeElement.id`); !strings.HasPrefix(got, want) {
			t.Fatalf("the focus is on %q, want %q", got, want)
		}
	}
	// chromedp types a character even when the page cancels its key, so this one is sent as a keyboard would.
	if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"}); err != nil {
		t.Fatal(err)
	}
	b.press("h and then")
	wantFocus("filter-text")
	b.want(".grid .id", "b-east")
	b.set("filter-text", "")
	b.press(strings.Repeat(kb.Tab, 7))
	wantFocus("a-north, openai/large: valid")
	b.press(kb.ArrowDown + kb.ArrowRight + kb.ArrowRight)
	wantFocus("b-east, openai/small: schema_violation")
	b.press(kb.Enter)
	b.want("dialog[open] :is(h2, [aria-pressed=true] .model)", "b-east", reporttest.Small)
	b.press(kb.Escape)
	b.want("dialog[open]")
	wantFocus("b-east, openai/small")
	b.press(kb.Home + kb.ArrowLeft)
	wantFocus("a-north, openai/large")
}

func TestFindingsAreMarkedOnTheirFields(t *testing.T) {
	b := open(t, reporttest.ChangedDepot(t).Replay())
	b.click(cell(2, 1))
	b.want("mark, mark + .finding b", `"depot": "east"`, "known-depot")
	b.click(".choice:nth-child(2)")
	b.want("mark, mark + .finding b", `"depot": (missing)`, "schema:required:stops.depot")
	b.click(".close")
	b.click(cell(3, 1))
	b.want("mark", `"route_id": "lost"`)
	b.want(".transcript :is(.role, .badge)", "user", "call", "result", "reject", "model", "expectation", "met")
	b.want(".said", "Go south.", "Done.")
}

func TestHostileTextStaysText(t *testing.T) {
	b := open(t, reporttest.HostileReport(t))
	want := printable.Line(reporttest.Hostile)
	b.want(".card h3, .grid tr:first-child .id, #filter-model option:last-child", want, want, want)
	for row := range len(b.texts(".grid .id")) {
		b.click(cell(row+1, 1))
		if shown := b.texts("dialog[open] .transcript, dialog[open] .caution"); !strings.Contains(strings.Join(shown, ""), "<script>window.pwned=1</script>") {
			t.Errorf("conversation %d has lost its text: %q", row+1, shown)
		}
		if evaluate[bool](b, `"pwned" in window || document.querySelector("img, a, main script") !== null || /[\x07\x1b\u202e]/.test(document.body.innerText)`) {
			t.Errorf("text has acted on the page in conversation %d", row+1)
		}
		b.press(kb.Escape)
	}
}

func TestThePolicyRefusesRequests(t *testing.T) {
	var reached atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer server.Close()
	b := open(t, reporttest.Depot(t).Replay())
	const script = `new Promise((done) => {
		addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
		fetch(%q, {mode: "no-cors"}).then(() => done("nothing"), () => {});
	})`
	if refusedBy := evaluate[string](b, script, server.URL); refusedBy != "connect-src" || reached.Load() {
		t.Errorf("the request was refused by %s", refusedBy)
	}
	// This also shows that the other tests would notice a request.
	if b.do(chromedp.Reload()); len(b.takeIncidents()) == 0 {
		t.Error("the refusal was not noticed")
	}
}

// contrastScript gives the page's luminance, and the least contrast of any of its texts, by WCAG's formulas.
const contrastScript = `{
	const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3)
		.map((n) => (n /= 255) <= 0.04045 ? n / 12.92 : ((n + 0.055) / 1.055) ** 2.4)
		.reduce((sum, n, i) => sum + n * [0.2126, 0.7152, 0.0722][i], 0);
	const behind = (e) => getComputedStyle(e).backgroundColor.startsWith("rgba") ? behind(e.parentElement) : luminance(getComputedStyle(e).backgroundColor);
	const ratios = [...document.querySelectorAll("main *:not([aria-hidden], svg *)")]
		.filter((e) => e.checkVisibility() && [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
		.map((e) => [luminance(getComputedStyle(e).color) + 0.05, behind(e) + 0.05])
		.map((pair) => Math.max(...pair) / Math.min(...pair));
	[behind(document.body), Math.min(...ratios)]
}`

func TestBothThemesAreLegible(t *testing.T) {
	b := open(t, reporttest.ChangedDepot(t).Replay())
	b.click(cell(2, 1))
	for _, theme := range []string{"light", "dark"} {
		b.setTheme(theme)
		if got := evaluate[[]float64](b, "%s", contrastScript); (got[0] < 0.5) != (theme == "dark") || got[1] < 4.5 {
			t.Errorf("the %s theme has luminance %.2f, and text with a contrast of %.2f", theme, got[0], got[1])
		}
	}
}

func TestNothingOverflowsSideways(t *testing.T) {
	for name, r := range map[string]*outcome.Report{"depot": reporttest.ChangedDepot(t).Replay(), "hostile": reporttest.HostileReport(t)} {
		b := open(t, r)
		for _, width := range []int64{375, 1280} {
			b.do(chromedp.EmulateViewport(width, 900))
			check := func(view string) {
				const script = `[...document.querySelectorAll("html, dialog, .panel, .card, pre")].filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.tagName + "." + e.className)`
				if wide := evaluate[[]string](b, script); len(wide) > 0 {
					t.Errorf("in %s's %s at %d px, these overflow: %v", name, view, width, wide)
				}
				for _, theme := range []string{"light", "dark"} {
					b.setTheme(theme)
					b.screenshot(fmt.Sprintf("%s-%s-%d-%s", name, view, width, theme))
				}
			}
			check("page")
			b.click("#changes .link")
			check("conversation")
			b.press(kb.Escape)
		}
	}
}

func TestTenThousandCasesArePaged(t *testing.T) {
	b := open(t, reporttest.Crowd(t, 10_000))
	b.want(".status", "Changed cases 1–25 of 10,000", "Cases 1–50 of 10,000")
	if elements := evaluate[int](b, `document.querySelectorAll("*").length`); elements > 2000 {
		t.Errorf("the page has %d elements", elements)
	}
	b.click("#grids .next")
	b.want(".grid tr:first-child .id", "case-00050")
	b.set("filter-text", "case-09999")
	b.want("#grids .status", "Cases 1–1 of 1")
	b.click(cell(1, 1))
	b.want("dialog[open] :is(h2, mark)", "case-09999", `"depot": "east"`)
}
