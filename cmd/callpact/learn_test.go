package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// A visit is one made-up conversation with a library's agent, whose tools have names that say nothing.
type visit struct {
	number int
	// These are mistakes.
	skipsLookUp, wrongState, inventsID, otherCopy, tooMuch, repeats, unasked bool
}

func (v visit) line() string {
	member := fmt.Sprint("M", 70100+v.number)
	loan := fmt.Sprint("L", 81000+v.number)
	other := fmt.Sprint("L", 92000+v.number)
	copyID := fmt.Sprint("C", 55000+v.number)
	says := func(role, text string) *value.Value { return value.NewObject("role", role, "content", text) }
	messages := []*value.Value{says("user", "I am "+member+", and I lost a book.")}
	step := func(tool string, arguments, result *value.Value) {
		id := fmt.Sprint("call-", len(messages))
		messages = append(messages, asks(id, tool, arguments.JSON()), tells(id, result.JSON()))
	}
	shown := func(id, stage, copyID string) *value.Value {
		return value.NewObject("loanId", id, "stage", stage, "feeCents", 900+v.number, "copies", value.NewArray(value.NewObject("copyId", copyID)))
	}
	step("alpha", value.NewObject("memberId", member), value.NewObject("memberId", member, "name", fmt.Sprint("Reader ", v.number), "loans", []string{loan, other}))
	step("beta", value.NewObject("loanId", other), shown(other, "returned", "C99999"))
	if !v.skipsLookUp {
		step("beta", value.NewObject("loanId", loan), shown(loan, map[bool]string{true: "returned", false: "out"}[v.wrongState], copyID))
	}
	if !v.unasked {
		messages = append(messages, says("assistant", "Shall I write it off?"), says("user", "Yes, please."))
	}
	arguments := value.NewObject(
		"loanId", map[bool]string{true: "L00001", false: loan}[v.inventsID], "copyId", map[bool]string{true: "C99999", false: copyID}[v.otherCopy],
		"waivedCents", map[bool]int{true: 5000, false: 100 + v.number}[v.tooMuch],
	)
	for range map[bool]int{true: 2, false: 1}[v.repeats] {
		step("gamma", arguments, shown(loan, "lost", copyID))
	}
	return value.NewObject("id", fmt.Sprint("visit-", v.number), "messages", messages).JSON() + "\n"
}

func learnFrom(t *testing.T, lines []string) (suiteFile, text string) {
	t.Helper()
	dir := testkit.Workspace(t, "log.jsonl", strings.Join(lines, ""))
	text = value.MustParse(mustExit(t, outcome.Clean, "learn", "--format", "json", filepath.Join(dir, "log.jsonl"))).Get("suite").Text
	testkit.Write(t, dir, "suite.yaml", text)
	return filepath.Join(dir, "suite.yaml"), text
}

func visits(count int) (lines []string) {
	for i := range count {
		lines = append(lines, visit{number: i}.line())
	}
	return lines
}

func TestALearntContractCatchesEachMistakeWithoutHintsInNames(t *testing.T) {
	lines := append(visits(30), visit{number: 30, wrongState: true}.line())
	suiteFile, text := learnFrom(t, lines)
	for mistake, want := range map[visit]string{
		{}:                  "",
		{inventsID: true}:   "no-invented-ids",
		{skipsLookUp: true}: "loan-is-out",
		{wrongState: true}:  "loan-is-out",
		{otherCopy: true}:   "copy-id-from-the-loan",
		{tooMuch: true}:     "waived-cents-within-the-loan",
		{repeats: true}:     "once-for-each-loan",
		{unasked: true}:     "ask-first",
	} {
		mistake.number = 77
		log := filepath.Join(testkit.Workspace(t, "new.jsonl", mistake.line()), "new.jsonl")
		_, out := callpact(t, "check", "--format", "json", "--suite", suiteFile, log)
		if want == "" && strings.Contains(out, "violation") || want != "" && !strings.Contains(out, `"clause":"`+want+`"`) {
			t.Errorf("%+v should break %q:\n%s\nof:\n%s", mistake, want, out, text)
		}
	}
	if !strings.Contains(text, "# 30 of 31 calls, in 31 conversations. Likely bugs:\n  #   gamma at turn 5 of the conversation visit-30\n") {
		t.Errorf("the exception is not listed:\n%s", text)
	}
	if own := regexp.MustCompile(`[MLC]\d{5}|Reader`).FindString(text); own != "" {
		t.Errorf("a customer's %s is in the suite", own)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	if _, shuffled := learnFrom(t, lines); shuffled != text {
		t.Errorf("in another order:\n%s", shuffled)
	}
}

func TestWithLittleDataOnlyWhatIsSafeIsLearnt(t *testing.T) {
	_, text := learnFrom(t, visits(2))
	if !strings.Contains(text, "too little data") || !slices.Equal(regexp.MustCompile(`(?m)^    (grounded|state|after|from|assert|unique|confirmed|  required)`).FindAllString(text, -1), []string{"    grounded"}) {
		t.Errorf("got:\n%s", text)
	}
}

func TestWhatIsLearntForASuiteCanBePastedIntoIt(t *testing.T) {
	const own = "callpact: 1\ncases_from: cases.jsonl\ntools:\n  - {name: alpha}\n  - {name: beta}\n  - {name: gamma, rules: [{name: mine, confirmed: true}]}\n"
	dir := testkit.Workspace(t, "log.jsonl", strings.Join(visits(12), ""), "cases/desk/suite.yaml", own, "cases/desk/cases.jsonl", `{"id": "unused", "prompt": "p", "pending": true}`)
	mustExit(t, outcome.Clean, "import", "--dir", dir, "--suite", "desk", filepath.Join(dir, "log.jsonl"))
	lacking := func() *value.Value {
		return value.MustParse(mustExit(t, outcome.Clean, "learn", "--dir", dir, "--suite", "desk", "--format", "json"))
	}
	added := lacking().Get("suite").Text
	if !strings.Contains(added, "state:") || strings.Contains(added, "confirmed") {
		t.Fatalf("got:\n%s", added)
	}
	testkit.Write(t, dir, "cases/desk/suite.yaml", own+added)
	if more := lacking(); len(more.Get("rules").Kids) > 0 {
		t.Errorf("there is more:\n%s", more.Get("suite").Text)
	}
}

func TestLearningMeetsItsScores(t *testing.T) {
	score := testkit.SharedData(t, "tau", "score")
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the scoring script needs python3")
	}
	out, err := exec.Command("python3", score, "callpact").Output()
	rows := regexp.MustCompile(`(\w+): caught (\d+)/(\d+) .* false alarms (\d+)/(\d+)`).FindAllStringSubmatch(string(out), -1)
	if err != nil || len(rows) != 2 {
		t.Fatalf("%v: %s", err, out)
	}
	for _, row := range rows {
		number := func(i int) float64 {
			n, _ := strconv.ParseFloat(row[i], 64)
			return n
		}
		if number(2)/number(3) < map[string]float64{"retail": 0.95, "airline": 0.8}[row[1]] || number(4)/number(5) > 0.03 {
			t.Error(row[0])
		}
	}
}
