package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/value"
)

// corrected gives the reason for each verdict in a frozen workspace that a later release put right,
// by "SUITE MODEL CASE".
var corrected = map[string]string{}

func TestAWorkspaceInFormat1ReplaysUnchanged(t *testing.T) { replayFrozen(t, "format-1", 11) }

func TestAWorkspaceInFormat2ReplaysUnchanged(t *testing.T) { replayFrozen(t, "format-2", 9) }

func TestAWorkspaceInFormat3ReplaysUnchanged(t *testing.T) { replayFrozen(t, "format-3", 7) }

func replayFrozen(t *testing.T, name string, runs int) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	status, out := callpact(t, "replay", "--dir", dir, "--format", "json")
	report, err := value.Parse(out)
	if err != nil || len(report.Get("runs").Items()) != runs || status > 1 || status == 1 && len(corrected) == 0 {
		t.Fatalf("exit %d:\n%s", status, out)
	}
	for _, run := range report.Get("runs").Items() {
		for _, change := range run.Get("changes").Items() {
			if name := run.Get("suite").Text + " " + run.Get("model").Text + " " + change.Get("case").Text; corrected[name] == "" || change.Get("cause").JSON() != `["callpact"]` {
				t.Errorf("%s changed: %s", name, change.JSON())
			}
		}
	}
	// Accepting must write the same bytes too, or users' next accept would rewrite their goldens.
	before := filesBelow(filepath.Join(dir, "golden"))
	callpact(t, "accept", "--dir", dir)
	for path, text := range filesBelow(filepath.Join(dir, "golden")) {
		if strings.HasSuffix(path, ".golden") && uncorrected(text) != uncorrected(before[path]) || strings.HasSuffix(path, ".basis") && !sameBasis(path, text, before[path]) {
			t.Errorf("accept rewrote %s", path)
		}
	}
}

// uncorrected returns a golden without its corrected cases and, if it has any, the version and the tally that they may move.
func uncorrected(golden string) string {
	blocks := strings.Split(strings.TrimSuffix(golden, "\nend\n"), "\ncase ")
	head, count := strings.Split(blocks[0], "\n"), len(blocks)
	blocks = slices.DeleteFunc(blocks, func(block string) bool {
		return corrected[strings.TrimPrefix(head[1], "suite ")+" "+strings.TrimPrefix(head[2], "model ")+" "+strings.Fields(block)[0]] != ""
	})
	if len(blocks) < count {
		blocks[0] = head[1] + head[2]
	}
	return strings.Join(blocks, "\ncase ")
}

// sameBasis allows another line only for a corrected case.
func sameBasis(path, now, then string) bool {
	isCorrected := func(line string) bool {
		for name := range corrected {
			if key := strings.Fields(name); strings.HasSuffix(path, filepath.FromSlash(key[0]+"/"+filename.Name(key[1])+".basis")) && strings.HasPrefix(line, "case "+key[2]+" ") {
				return true
			}
		}
		return false
	}
	return slices.Equal(slices.DeleteFunc(strings.Split(now, "\n"), isCorrected), slices.DeleteFunc(strings.Split(then, "\n"), isCorrected))
}
