// Package snippets_test compiles or type-checks the code in the manual.
//
// A snippet may use names that a reader has of their own. Those are declared once for each page, in its frame:
// testdata/PAGE.go, PAGE.py or PAGE.d.ts. A page whose snippets stand alone needs no frame.
package snippets_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"
)

// languages gives, for each label of a fence, the language that it is checked as.
var languages = map[string]string{
	"go":         "go",
	"python":     "python",
	"py":         "python",
	"typescript": "typescript",
	"ts":         "typescript",
	"javascript": "typescript",
	"js":         "typescript",
}

// notPrograms are the labels of data, commands and their output.
var notPrograms = strings.Fields("console csv diff dockerfile http json jsonl mermaid promql sh text toml xml yaml")

type snippet struct {
	// line is the page's line on which the code starts.
	line        int
	label, code string
}

type page struct {
	// path is relative to the repository.
	path, text string
}

// name is what the page's frames are called: guards for docs/guards.md, and docs_a_b for docs/a/b.md.
func (p page) name() string {
	name := strings.TrimSuffix(p.path, ".md")
	if strings.Count(name, "/") == 1 {
		name = strings.TrimPrefix(name, "docs/")
	}
	return strings.NewReplacer("/", "_", "-", "_").Replace(name)
}

var fence = regexp.MustCompile("^( *)(```+|~~~+) *([^` ]*)[^`]*$")

// blocks returns the page's fenced blocks, without the indentation of a list.
func (p page) blocks() (blocks []snippet) {
	var indent, closing string
	for i, line := range strings.Split(p.text, "\n") {
		switch parts := fence.FindStringSubmatch(line); {
		case closing == "" && parts != nil:
			indent, closing = parts[1], parts[2]
			blocks = append(blocks, snippet{line: i + 2, label: parts[3]})
		case strings.TrimSpace(line) == closing:
			closing = ""
		case closing != "":
			blocks[len(blocks)-1].code += strings.TrimPrefix(line, indent) + "\n"
		}
	}
	return blocks
}

func (p page) snippets(language string) []snippet {
	return slices.DeleteFunc(p.blocks(), func(s snippet) bool { return languages[s.label] != language })
}

// untaken returns the blocks that may be programs, and that no test checks.
func (p page) untaken() []snippet {
	return slices.DeleteFunc(p.blocks(), func(s snippet) bool {
		return languages[s.label] != "" || slices.Contains(notPrograms, s.label)
	})
}

// frame returns the page's frame in one language, or "" if it has none.
func (p page) frame(t *testing.T, extension string) string {
	text, err := os.ReadFile(filepath.Join("testdata", p.name()+extension))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return string(text)
}

// fileOf returns a name and a text for a snippet's file, in which each line has the number that it has in the page.
func (p page) fileOf(s snippet, firstLine, extension string) (name, text string) {
	return fmt.Sprintf("%s_%d%s", p.name(), s.line, extension), firstLine + strings.Repeat("\n", s.line-1) + s.code
}

// manual returns the README, and every page below docs and integrations.
func manual(t *testing.T) (pages []page) {
	root := os.DirFS(testkit.Root())
	visit := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case strings.HasSuffix(path, ".md"):
			text, err := fs.ReadFile(root, path)
			pages = append(pages, page{path, strings.ReplaceAll(string(text), "\r\n", "\n")})
			return err
		}
		return nil
	}
	for _, top := range []string{"README.md", "docs", "integrations"} {
		if err := fs.WalkDir(root, top, visit); err != nil {
			t.Fatal(err)
		}
	}
	return pages
}

func write(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// checker checks a page's snippets in one language. It returns how many there were, and what its tool objects to.
type checker func(*testing.T, page) (checked int, complaint string)

// checkManual checks every page, and then that a mistake in the wrong page is found on its third line.
func checkManual(t *testing.T, check checker, wrong page, place string) {
	total := 0
	for _, p := range manual(t) {
		checked, complaint := check(t, p)
		total += checked
		if complaint != "" {
			t.Errorf("%s: correct the snippet, or declare a name that the reader brings in testdata/%s.*:\n%s",
				p.path, p.name(), complaint)
		}
	}
	if total == 0 {
		t.Error("no snippet was found")
	}
	t.Logf("checked %d snippets", total)
	if _, complaint := check(t, wrong); !strings.Contains(complaint, place) || !strings.Contains(complaint, "Nonsense") {
		t.Errorf("a wrong snippet gave no complaint at %s, but %q", place, complaint)
	}
}

func complaintOf(out []byte, err error) string {
	if err == nil {
		return ""
	}
	return fmt.Sprintf("%s%v", out, err)
}

func TestEveryBlockIsCheckedOrIsNoProgram(t *testing.T) {
	for _, p := range manual(t) {
		for _, s := range p.untaken() {
			t.Errorf("%s:%d: no test takes a block labelled %q; label it go, python or ts, or else one of %v",
				p.path, s.line-1, s.label, notPrograms)
		}
	}
	p := page{text: "```\na\n```\n- item\n  ```golang\n  b\n  ```\n````text\n```rust\n````\n~~~go\nc\n~~~\n"}
	if got, want := p.untaken(), []snippet{{2, "", "a\n"}, {6, "golang", "b\n"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
