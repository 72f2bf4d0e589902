package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

// corrected gives the reason for each verdict in a frozen workspace that a later release put right,
// by "SUITE MODEL CASE".
var corrected = map[string]string{}

func TestAWorkspaceInFormat1ReplaysUnchanged(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "format-1"))); err != nil {
		t.Fatal(err)
	}
	status, out := callpact(t, "replay", "--dir", dir, "--format", "json")
	report, err := value.Parse(out)
	if err != nil || len(report.Get("runs").Items()) != 11 || status > 1 || status == 1 && len(corrected) == 0 {
		t.Fatalf("exit %d:\n%s", status, out)
	}
	for _, run := range report.Get("runs").Items() {
		for _, change := range run.Get("changes").Items() {
			if name := run.Get("suite").Text + " " + run.Get("model").Text + " " + change.Get("case").Text; corrected[name] == "" {
				t.Errorf("%s changed: %s", name, change.JSON())
			}
		}
	}
	// Accepting must write the same bytes too, or users' next accept would rewrite their goldens.
	before := filesBelow(filepath.Join(dir, "golden"))
	callpact(t, "accept", "--dir", dir)
	for path, text := range filesBelow(filepath.Join(dir, "golden")) {
		if text != before[path] && len(corrected) == 0 {
			t.Errorf("accept rewrote %s", path)
		}
	}
}
