package golden_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/recorder"
)

const rooms = `callpact: 1
catalogs: {rooms: [Focus, Studio]}
tools: [{name: book, rules: [{name: known, catalog: {room: rooms}}]}]
cases:
  - {id: focus, script: [{tool: book, arguments: {room: Focus}}]}
  - {id: studio, script: [{tool: book, arguments: {room: Studio}}]}
`

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestChangesAreNamedAndAcceptedOneByOne(t *testing.T) {
	dir := testkit.Workspace(t, "cases/s/suite.yaml", rooms)
	runs, err := recorder.Plan(t.Context(), dir, recorder.Options{Model: "script"})
	succeed(t, err)
	succeed(t, runs[0].Record(t.Context(), nil))
	expect := func(exit int, want string) *golden.Gate {
		t.Helper()
		gate, err := golden.Replay(t.Context(), dir, golden.Options{Accepting: true})
		succeed(t, err)
		var changes []string
		for _, change := range value.MustParse(gate.Result().JSON).Get("runs").At(0).Get("changes").Items() {
			changes = append(changes, change.Get("case").Text+" "+change.Get("kind").Text+" "+change.Get("cause").At(0).Text)
		}
		if got := strings.Join(changes, ", "); got != want || gate.Result().ExitCode != exit {
			t.Fatalf("exit %d with %q, want %d with %q", gate.Result().ExitCode, got, exit, want)
		}
		return gate
	}
	succeed(t, expect(1, "focus new recording, studio new recording").Accept(nil))
	expect(0, "")

	testkit.Write(t, dir, "cases/s/suite.yaml", strings.Replace(rooms, "[Focus, Studio]", "[Loft]", 1))
	succeed(t, expect(1, "focus regressed catalog, studio regressed catalog").Accept(func(_, _ string, changed []string) ([]string, error) { return changed[:1], nil }))
	expect(1, "studio regressed catalog")

	plain, err := golden.Replay(t.Context(), dir, golden.Options{})
	succeed(t, err)
	if err := plain.Accept(nil); err == nil || !strings.Contains(err.Error(), "Accepting") {
		t.Errorf("a replay without the basis was accepted: %v", err)
	}

	testkit.Write(t, dir, "cases/s/suite.yaml", rooms[:strings.Index(rooms, "  - {id: studio")])
	for _, dryRun := range []bool{true, false} {
		if files, err := golden.Prune(dir, nil, nil, dryRun); err != nil || !slices.Equal(files, []string{"transcripts/s/script/studio.json"}) {
			t.Errorf("pruned %v, %v", files, err)
		}
	}
	expect(1, "focus fixed catalog, studio removed recording")
}
