package main

import (
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// harmless gives the reason why the mutants that match a pattern may pass.
var harmless = map[string]string{
	`\.basis$`:                    "A basis only names causes.",
	`rename transcripts/s/[^_]`:   "A recording is found by its task, as after a case is renamed.",
	`\.rules\[\d+\]\.name`:        "A rule applies under any name, and none of these is broken.",
	`delete .*\.fixtures.*\.when`: "The recorded call still gets the same result.",
	`misspell .*\.volatile\[`:     "Less is exempt, and the value happens to be the same.",
	`misspell \.failed_when=`:     "It looks for a field that no recorded result has, under either spelling.",
	`^imported .*\.prompt=`:       "An imported case's prompt is a label, and is sent to no model.",
}

// What comes of a mutant.
const (
	fails   = "fail"
	listed  = "are removals that `--base` lists"
	excused = "are harmless"
)

// TestNoMutantPassesInSilence damages each declared thing and each stored file of a green workspace of every kind, in turn.
func TestNoMutantPassesInSilence(t *testing.T) {
	t.Parallel()
	archives, _ := filepath.Glob(filepath.Join("testdata", "mutation", "*.txtar"))
	counts := map[string]int{}
	used := map[string]bool{}
	for _, archive := range archives {
		kind := strings.TrimSuffix(filepath.Base(archive), ".txtar")
		dir := greenWorkspace(t, archive)
		for _, m := range mutantsOf(t, dir) {
			name, fate := kind+" "+m.name, m.fate(t, dir)
			for pattern := range harmless {
				if fate == "" && regexp.MustCompile(pattern).MatchString(name) {
					fate, used[pattern] = excused, true
				}
			}
			if counts[fate]++; fate == "" {
				t.Errorf("passes in silence: %s", name)
			}
		}
	}
	if len(used) < len(harmless) {
		t.Errorf("of the excuses, only these are needed: %q", slices.Sorted(maps.Keys(used)))
	}
	claim := fmt.Sprintf("Of %d mutants, %d %s, %d %s, and %d %s", counts[fails]+counts[listed]+counts[excused], counts[fails], fails, counts[listed], listed, counts[excused], excused)
	if manual := fileText(filepath.Join(testkit.Root(), "docs", "gate.md")); !strings.Contains(strings.Join(strings.Fields(manual), " "), claim) {
		t.Errorf("docs/gate.md should say: %s", claim)
	}
}

// greenWorkspace unpacks an archive, runs the callpact commands in its comment, and commits the outcome.
func greenWorkspace(t *testing.T, path string) string {
	archive, err := txtar.ParseFile(path)
	dir := t.TempDir()
	if err != nil || txtar.Write(archive, dir) != nil {
		t.Fatalf("%s cannot be unpacked: %v", path, err)
	}
	model := httptest.NewServer(mock.New(fileText(filepath.Join(dir, "answers.json"))))
	defer model.Close()
	for line := range strings.Lines(string(archive.Comment) + "accept\nreplay") {
		if args := strings.Fields(strings.NewReplacer("$URL", model.URL, "$DIR", dir).Replace(line)); len(args) > 0 {
			mustExit(t, outcome.Clean, append(args, "--dir", dir)...)
		}
	}
	for _, args := range []string{"init -q", "add cases golden", "-c user.name=t -c user.email=t@example.com commit -qm green"} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	return dir
}

// mutant puts a text at a path in the place of a file. Without a path, the file is only removed.
type mutant struct {
	name, file, path, text string
	removes                bool
}

// fate returns "" if nothing notices the mutant. It leaves the workspace as it was.
func (m mutant) fate(t *testing.T, dir string) string {
	original, err := os.ReadFile(filepath.Join(dir, m.file))
	if err != nil || os.Remove(filepath.Join(dir, m.file)) != nil {
		t.Fatal(m.file, err)
	}
	defer testkit.Write(t, dir, m.file, string(original))
	if m.path != "" {
		testkit.Write(t, dir, m.path, m.text)
		defer os.Remove(filepath.Join(dir, m.path))
	}
	if status, _ := callpact(t, "replay", "--dir", dir); status != outcome.Clean {
		return fails
	}
	if m.removes {
		if _, out := callpact(t, "replay", "--dir", dir, "--no-exec", "--base", "HEAD"); strings.Contains(out, "\n"+outcome.ContractEdit+": ") {
			return listed
		}
	}
	return ""
}

var contextHash = regexp.MustCompile(`_context/\w+`)

func mutantsOf(t *testing.T, dir string) (mutants []mutant) {
	files := workspaceFiles(dir)
	for _, location := range slices.Sorted(maps.Keys(files)) {
		file, text := filepath.ToSlash(location[len(dir)+1:]), files[location]
		name := contextHash.ReplaceAllString(file, "_context/HASH")
		extension := path.Ext(file)
		mutants = append(mutants,
			mutant{name: "delete " + name, file: file},
			mutant{name: "rename " + name, file: file, path: strings.TrimSuffix(file, extension) + "x" + extension, text: text},
			mutant{name: "empty " + name, file: file, path: file})
		if !strings.HasPrefix(file, "cases/") || extension != ".yaml" {
			continue
		}
		parsed, err := source.Read(location, file)
		var root *value.Value
		if err == nil {
			root, err = parsed.YAML()
		}
		if err != nil {
			t.Fatal(err)
		}
		edit(root, "", func(how, at string, edited *value.Value) {
			mutants = append(mutants, mutant{how + " " + at, file, file, edited.JSON(), how == "delete"})
		})
	}
	return mutants
}

// edit visits every copy of a document that has one entry deleted, one key misspelt or one text misspelt.
func edit(v *value.Value, at string, visit func(how, at string, edited *value.Value)) {
	if v.Kind == value.String {
		visit("misspell", at+"="+v.Text, value.NewString(misspelt(v.Text)))
	}
	for i, kid := range v.Kids {
		with := func(replacement ...value.Value) *value.Value {
			return &value.Value{Kind: v.Kind, Kids: slices.Concat(v.Kids[:i], replacement, v.Kids[i+1:])}
		}
		below := fmt.Sprintf("%s[%d]", at, i)
		if v.Kind == value.Object {
			below = at + "." + kid.Key
			visit("misspell", below, with(kid.Named(misspelt(kid.Key))))
		}
		visit("delete", below, with())
		edit(&kid, below, func(how, at string, edited *value.Value) { visit(how, at, with(edited.Named(kid.Key))) })
	}
}

// misspelt doubles a text's last letter, or gives it one.
func misspelt(text string) string {
	last := strings.LastIndexFunc(text, func(r rune) bool { return r >= 'a' && r <= 'z' })
	if last < 0 {
		return text + "x"
	}
	return text[:last+1] + text[last:]
}
