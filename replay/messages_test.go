package replay_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/replay"
)

func TestAValidatorSeesMessages(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "suite.yaml"), []byte("callpact: 1\nrules: [{grounded: ids}, {confirmed: true}, {then: mail}]"), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := cases.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	validator, err := replay.NewValidator(s)
	if err != nil {
		t.Fatal(err)
	}
	history := []replay.Step{{Role: "user", Text: "Refund W123."}, {Role: "assistant", Text: "Shall I?"}, {Role: "user", Text: "Yes."}}
	for steps, want := range []int{2, 1, 1, 0} {
		if verdict := validator.Validate(t.Context(), replay.Call{Tool: "refund", Arguments: `{"id": "W123"}`, History: history[:steps]}); len(verdict.Findings) != want {
			t.Errorf("after %d messages: %v", steps, verdict)
		}
	}
}
