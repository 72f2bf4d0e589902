package snippets_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"
)

var (
	mypy   = flag.String("mypy", "", "the path of mypy")
	python = flag.String("python", "", "the path of a Python that has the frameworks")
)

func TestThePythonSnippetsTypeCheck(t *testing.T) {
	if *mypy == "" || *python == "" {
		t.Skip("this needs mypy and the frameworks; `make test-clients` installs them, and runs it")
	}
	wrong := page{"docs/wrong.md", "```python\nfrom callpact import Guard\nGuard('shop').Nonsense()\n```\n"}
	checkManual(t, checkPython, wrong, "wrong_2.py:3")
}

// elided is the "..." that stands for the reader's own arguments.
var elided = regexp.MustCompile(`([(,] *)\.\.\.( *[,)])`)

func checkPython(t *testing.T, p page) (checked int, complaint string) {
	snippets := p.snippets("python")
	if len(snippets) == 0 {
		return 0, ""
	}
	dir := t.TempDir()
	write(t, dir, "frame.py", p.frame(t, ".py"))
	write(t, dir, "elided.py", "from typing import Any\n\nOWN: Any\n")
	for _, s := range snippets {
		s.code = elided.ReplaceAllString(s.code, "${1}**OWN${2}")
		name, text := p.fileOf(s, "from frame import *; from elided import OWN", ".py")
		write(t, dir, name, text)
	}
	// A snippet need not have annotations, but all that it does is checked.
	check := exec.Command(*mypy, "--check-untyped-defs", "--disable-error-code", "top-level-await",
		"--python-executable", *python, "--cache-dir", filepath.Join(testkit.Root(), ".cache", "snippets"), ".")
	check.Dir = dir
	check.Env = append(os.Environ(), "MYPYPATH="+filepath.Join(testkit.Root(), "integrations", "python", "src"))
	return len(snippets), complaintOf(check.CombinedOutput())
}
