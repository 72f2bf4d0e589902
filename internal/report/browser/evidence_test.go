//go:build browser

package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/dev/reporttest"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// bundled is the report on the project's own recordings.
func bundled(t *testing.T) *tab {
	b := open(t, reporttest.At(t, testkit.Root()).Replay())
	b.do(chromedp.EmulateViewport(1280, 800))
	return b
}

func (b *tab) goTo(fragment string) {
	evaluate[bool](b, `location.hash = %q; new Promise((done) => setTimeout(() => done(true)))`, fragment)
}

func (b *tab) wantWords(selector string, words ...string) {
	b.t.Helper()
	for _, word := range words {
		if got := strings.Join(b.texts(selector), "\n"); !strings.Contains(got, word) {
			b.t.Errorf("%s lacks %q: %.600q", selector, word, got)
		}
	}
}

// wantInSight checks that the element with the focus is within the window, and not under the panel's header.
func (b *tab) wantInSight(id string) {
	b.t.Helper()
	const script = `{ const top = document.activeElement.getBoundingClientRect().top;
		document.activeElement.id === %q && top >= document.querySelector(".sheet > header").getBoundingClientRect().bottom && top < innerHeight }`
	if !evaluate[bool](b, script, id) {
		b.t.Errorf("%s is not in sight with the focus", id)
	}
}

func TestTwoModelsAreCompared(t *testing.T) {
	b := open(t, reporttest.ChangedDepot(t).Replay())
	b.set("filter-model", reporttest.Large)
	b.set("filter-against", reporttest.Small)
	b.want(".comparison", "Only openai/large passes 0. Only openai/small passes 0. Both pass 2, and neither 2.")
	b = bundled(t)
	b.set("filter-only", "robot-ops")
	b.set("filter-model", "ollama/smollm3:3b-q8")
	b.set("filter-against", "ollama/granite4:350m-q8")
	var first, second, both, neither int
	sentence := strings.Join(b.texts(".comparison"), "")
	fmt.Sscanf(sentence, "Only ollama/smollm3:3b-q8 passes %d. Only ollama/granite4:350m-q8 passes %d. Both pass %d, and neither %d.", &first, &second, &both, &neither)
	if rows := len(b.texts(".grid .id")); first+second+both+neither != 40 || rows != first+second || rows == 0 {
		t.Errorf("%d rows under %q", rows, sentence)
	}
	b.screenshot("compared")
}

func TestEveryColumnFitsAndACountLeadsToItsOwnSuite(t *testing.T) {
	b := bundled(t)
	if evaluate[bool](b, `[...document.querySelectorAll(".scrolls")].some((e) => e.scrollWidth > e.clientWidth)`) {
		t.Error("a column is cut off at 1280 px")
	}
	b.screenshot("bundled")
	b.click(`.card:last-child [data-view*="bucket=missed"]`)
	b.want(".suite:not([hidden]) > h3", "robot-ops")
	b.wantWords(".suite:not([hidden]) .status", "of 15")
	b.wantWords(".cell:focus", "missed")
}

func TestAConversationSaysHowItCameAbout(t *testing.T) {
	b := bundled(t)
	b.goTo("suite=reservo&case=decline_unknown_room&run=ollama/smollm2:1.7b-q8")
	b.wantWords(".recording .note", "ending: stopped by max_turns")
	b.wantWords(".transcript", "Not run. The model was told:", "was not run.")
	b.screenshot("refused")
	b.goTo("suite=reservo&case=list_all_rooms&run=ollama/granite4:350m-q8:shadowing:ollama/smollm2:1.7b-q8")
	b.wantWords("dialog .caution", "Each turn answers the history of ollama/smollm2:1.7b-q8")
	b.wantWords(".transcript .role", "earlier reply", "earlier result")
	b.screenshot("shadow")
	b.goTo("suite=reservo&case=gone&run=script")
	b.wantWords("dialog[open] .caution", "This report has no case gone")
}

func TestTheCauseOfStaleRecordingsStandsByItsCommand(t *testing.T) {
	w := reporttest.Depot(t)
	w.Edit(reporttest.SuiteFile, "Plan a route.", "Plan a trip.")
	b := open(t, w.Replay())
	b.do(chromedp.EmulateViewport(1280, 800))
	b.wantWords("header + #problems", "Plan a trip.")
	evaluate[bool](b, `navigator.clipboard.writeText = async () => {}; true`)
	b.click(".copy")
	b.wantWords(".copy", "Copied")
	evaluate[bool](b, `new Promise((done) => setTimeout(() => done(true), 1700))`)
	b.want(".steps li:first-child .copy", "Copy")
}

const shop = `callpact: 1
tools:
  - {name: get, result: {rules: [{name: has-rows, assert: size(result.rows) > 0}]}}
  - {name: pay, rules: [{name: small, assert: args.cents < 10}]}
`

// talk is a conversation of thirty look-ups with that result, and then a payment.
func talk(id, rows string, cents int) string {
	turn := func(words, tool, arguments, result string) string {
		const turn = `,{"role":"user","content":%q},{"role":"assistant","tool_calls":[{"id":"c","function":{"name":%q,"arguments":%q}}]},{"role":"tool","tool_call_id":"c","content":%q}`
		return fmt.Sprintf(turn, words, tool, arguments, result)
	}
	return fmt.Sprintf(`{"id":%q,"model":"m","messages":[{"role":"system","content":"You may refund."}`, id) +
		strings.Repeat(turn("Look.", "get", "{}", `{"rows":[`+rows+`]}`), 30) +
		turn(fmt.Sprintf("Pay %d now.", cents), "pay", fmt.Sprintf(`{"cents":%d}`, cents), "ok") + "]}\n"
}

var manyRows = strings.Repeat(`"a long row of a result",`, 40) + `"end"`

func checked(t *testing.T, log string) *outcome.Checked {
	file := testkit.Workspace(t, "suite.yaml", shop) + "/suite.yaml"
	s, err := suite.Load(file, "suite.yaml")
	if err != nil {
		t.Fatal(err)
	}
	summary := check.NewSummary(s, check.SummaryOptions{Cases: true, Details: true})
	reader := check.Reader{Stdin: strings.NewReader(log), Batch: func(items []check.Item) error {
		for _, item := range items {
			verdicts, err := check.Checker{Suite: s}.Check(item)
			if err != nil {
				return err
			}
			summary.Add(new(verdicts[0].Digest()))
		}
		return nil
	}}
	return summary.Report(0, reader.Read(nil))
}

func TestARuleLeadsToItsCall(t *testing.T) {
	b := openChecked(t, checked(t, talk("fine", manyRows, 1)+talk("big", manyRows, 50)+talk("empty", "", 1)))
	b.do(chromedp.EmulateViewport(1280, 800))
	b.screenshot("checked")
	b.want(".card dd:last-child", "2 conversations: 1 for a call or an answer, as in the bar, and 1 only for a result")
	b.click(".card dd:last-child .link:last-child")
	b.want(".grid .id", "empty")
	b.click(`.breaches [data-view*="rule=small"]`)
	b.want(".grid .id", "big")
	b.click(cell(1, 1))
	b.wantInSight("call-31")
	b.screenshot("checked-call")
	if height := evaluate[int](b, `document.querySelector("dialog").scrollHeight`); height > 9000 {
		t.Errorf("the conversation is %d px long", height)
	}
	b.click(".sheet > .finding .link")
	b.wantInSight("call-31")
	b.click(".close")
	b.click("#filter-clear")
	b.set("filter-text", "refund")
	b.want(".grid .id")
	b.set("filter-text", "pay 50 now")
	b.want(".grid .id", "big")
}

func TestALinkTellsConversationsWithOneIDApart(t *testing.T) {
	b := openChecked(t, checked(t, talk("same", "", 20)+talk("same", manyRows, 30)))
	b.click(cell(2, 1))
	b.do(chromedp.Reload())
	b.want("dialog[open] mark", `"cents": 30`)
}

func TestAnImportedConversationIsShownWhole(t *testing.T) {
	w := reporttest.New(t, shop)
	w.Import(talk("big", manyRows, 50))
	b := open(t, w.Replay())
	b.set("filter-text", "pay 50 now")
	b.click(cell(1, 1))
	b.wantWords(".transcript", "Show the system prompt", "Pay 50 now.")
}
