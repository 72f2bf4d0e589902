package playback

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const shop = `callpact: 1
system: Be brief.
settings: {temperature: 0}
tools:
  - {name: pay, description: Pays., parameters: {properties: {cents: {maximum: 9}}}}
cases:
  - {id: one, prompt: Pay five.}
`

func plan(t *testing.T, dir, text string) *Run {
	t.Helper()
	testkit.Write(t, dir, "cases/shop/suite.yaml", text)
	s, err := suite.Load(filepath.Join(dir, "cases", "shop"), "cases/shop")
	if err != nil {
		t.Fatal(err)
	}
	run, err := Open(s).Plan("openai/m")
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// recordedShop returns a workspace in which the model has answered the one case.
func recordedShop(t *testing.T) string {
	dir := t.TempDir()
	run := plan(t, dir, shop)
	save(t, run, &run.Cases[0], `{"cents": 5}`)
	return dir
}

// save stores a call to pay as the model's answer to a case.
func save(t *testing.T, run *Run, c *suite.Case, arguments string) {
	context := transcript.BareContext(transcript.AuthoredProtocol, run.Name, wire.Tools)
	context.Suite = run.Meaning(nil)
	recording := &transcript.Transcript{Model: run.Name, Origin: transcript.Direct, Task: run.Task(c, false)}
	steps := value.MustParse(`[{"tool": "pay", "arguments": ` + arguments + `}]`)
	recording.Append(context, nil, transcript.Authored("m", steps.Kids))
	recording.Seal(nil)
	if err := run.Store.Save(recording, c.ID, 1); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyWhatTheModelSawMakesARecordingStale(t *testing.T) {
	dir := recordedShop(t)
	for _, edit := range []struct{ old, new, want string }{
		{"", "", ""},
		{"Be brief.", "Be kind.", "the system prompt changed"},
		{"temperature: 0", "temperature: 1", "the settings changed"},
		{"Pays.", "Charges.", "the description of pay changed"},
		{"maximum: 9", "maximum: 8", "the schema of pay changed"},
		{"Pay five.", "Pay six.", "the prompt changed"},
		{"tools:", "tools:\n  - {name: ping}", "the tool ping was added"},
		{"name: pay,", "name: pay, rules: [{require: [cents]}],", ""},
		{"id: one,", "id: one, expect: {tools: [pay]},", ""},
	} {
		run := plan(t, dir, strings.Replace(shop, edit.old, edit.new, 1))
		played, err := run.Read(run.Slots[0])
		if err != nil {
			t.Fatal(err)
		}
		var causes []string
		for _, cause := range played.Stale {
			causes = append(causes, cause.What)
		}
		if got := strings.Join(causes, "; "); got != edit.want || played.Verdict.Bucket != "valid" {
			t.Errorf("%q gives %q and %s, want %q", edit.new, got, played.Verdict.Bucket, edit.want)
		}
	}
}

func TestARenamedCaseKeepsItsRecording(t *testing.T) {
	run := plan(t, recordedShop(t), strings.Replace(shop, "id: one", "id: first", 1))
	if !run.Slots[0].Renamed() || run.Orphans != nil {
		t.Errorf("the slot is %+v, and the orphans %q", run.Slots[0], run.Orphans)
	}
}

func TestAnotherCaseLeavesItAnOrphan(t *testing.T) {
	run := plan(t, recordedShop(t), strings.Replace(shop, "id: one, prompt: Pay five.", "id: two, prompt: Hi.", 1))
	if run.Slots[0].File != "" || !slices.Equal(run.Orphans, []string{"one.json"}) {
		t.Errorf("the slot is %+v, and the orphans %q", run.Slots[0], run.Orphans)
	}
}

func TestReadingAheadGivesEachSlotItsOwn(t *testing.T) {
	dir := t.TempDir()
	text := shop
	for i := range 90 {
		text += fmt.Sprintf("  - {id: c%02d, prompt: Pay.}\n", i)
	}
	run := plan(t, dir, text)
	for i, slot := range run.Slots {
		switch file := "transcripts/shop/" + run.Folder + "/" + transcript.FileName(slot.Case.ID, 1); i % 7 {
		case 0: // missing
		case 1:
			testkit.Write(t, dir, file, "broken")
		default:
			// Long ones end a group early.
			save(t, run, slot.Case, fmt.Sprintf(`{"cents": %d, "note": %q}`, i, strings.Repeat("x", i%5*5000)))
		}
	}
	run = plan(t, dir, text)
	ahead := run.Ahead(run.Slots)
	for i, slot := range run.Slots {
		if slot.File == "" || i%11 == 0 || i > 30 && i < 70 {
			continue
		}
		want, wantErr := run.Read(slot)
		got, err := ahead.Read(slot)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || (err != nil) != (i%7 == 1) {
			t.Fatalf("%s: got the error %v, want %v", slot.File, err, wantErr)
		}
		if err == nil && (got.Verdict.Calls()[0].Raw != want.Verdict.Calls()[0].Raw || got.Verdict.Bucket != want.Verdict.Bucket) {
			t.Errorf("%s has the verdict of another slot", slot.File)
		}
	}
}
