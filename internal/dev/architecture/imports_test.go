// Package architecture_test holds the tree to its import direction.
package architecture_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"
)

const module = "github.com/callpact/callpact/"

// layers go from the bottom up. A package may import its own layer and those below it.
var layers = [][]string{
	{"internal/base"},
	{"internal/conversation"},
	{"internal/contract"},
	{"internal/protocol"},
	{"internal/fault"},
	{"internal/format"},
	{"internal/traffic"},
	{"internal/workspace", "internal/shadow"},
	{"internal/guard", "internal/gate"},
	{"internal/report"},
	{"internal/check"},
	{"cases", "internal/gateway"},
	{"transcripts", "replay"},
	{"recorder", "golden"},
	{"internal/compare", "internal/confirm", "internal/learn", "internal/lint", "internal/probe", "internal/refresh"},
	{"internal/accept", "internal/attach", "internal/record", "internal/show", "internal/start"},
	{"cmd"},
	{"internal/dev"},
}

func layerOf(path string) int {
	holds := func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
	return slices.IndexFunc(layers, func(folders []string) bool { return slices.ContainsFunc(folders, holds) })
}

func TestImportsPointDown(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testkit.Root()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		if layerOf(from) < 0 && !strings.Contains(from, "node_modules") {
			t.Errorf("%s is in no layer", from)
		}
		for _, path := range paths[1:] {
			switch to, own := strings.CutPrefix(path, module); {
			case !own:
			case layerOf(to) > layerOf(from):
				t.Errorf("%s imports %s, which is above it", from, to)
			case strings.HasPrefix(from, "internal/format/") && strings.HasPrefix(to, "internal/format/") && !strings.HasPrefix(to, from+"/") && !strings.HasPrefix(from, to+"/"):
				t.Errorf("%s imports another format, %s", from, to)
			}
		}
	}
}
