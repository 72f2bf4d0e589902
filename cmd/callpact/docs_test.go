//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	suiteBlock   = regexp.MustCompile("(?ms)^```yaml\n(callpact: 1.*?)^```$")
)

func pages() []string {
	paths, _ := filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))
	return append(paths, filepath.Join(testkit.Root(), "README.md"))
}

func readPage(t *testing.T, path string) string {
	return strings.ReplaceAll(readFile(t, path), "\r\n", "\n")
}

// TestTheDocsShowWhatTheirCommandsPrint runs each page's console blocks, in order, in a copy of the
// repository, or for the tutorial in an empty folder.
// A line "…" stands for any number of lines. -rewrite fills in the outputs that have none.
func TestTheDocsShowWhatTheirCommandsPrint(t *testing.T) {
	for _, path := range pages() {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir, page := t.TempDir(), readPage(t, path)
			if filepath.Base(path) != "tutorial.md" {
				copyRepository(t, dir)
			}
			fresh := consoleBlock.ReplaceAllStringFunc(page, func(block string) string {
				rewritten := "```console\n"
				for _, step := range strings.Split("\n"+consoleBlock.FindStringSubmatch(block)[1], "\n$ ")[1:] {
					command, want, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
					got := shell(dir, command)
					if *rewrite && !strings.Contains("\n"+want, "\n…\n") {
						want = got
					}
					if !regexp.MustCompile(`\A` + strings.ReplaceAll(regexp.QuoteMeta("\n"+want), "\n…\n", `\n(.*\n)*`) + `\z`).MatchString("\n" + got) {
						t.Errorf("$ %s\nprints:\n%s\nand the page shows:\n%s", command, got, want)
					}
					rewritten += "$ " + command + "\n" + want
				}
				return rewritten + "```"
			})
			if *rewrite {
				writeFile(t, path, fresh)
			}
		})
	}
}

func shell(dir, command string) string {
	run := exec.Command("sh", "-c", command)
	run.Dir, run.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com")
	out, _ := run.CombinedOutput()
	return string(out)
}

func copyRepository(t *testing.T, dir string) {
	for _, part := range []string{"cases", "transcripts", "golden", "docs/examples", "cmd/reservo", "go.mod", "go.sum"} {
		for path, text := range filesBelow(filepath.Join(testkit.Root(), part)) {
			writeFile(t, dir+strings.TrimPrefix(path, testkit.Root()), text)
		}
	}
}

func TestTheDocsSuitesLoad(t *testing.T) {
	suites := 0
	for _, path := range pages() {
		page := readPage(t, path)
		for _, block := range suiteBlock.FindAllStringSubmatch(page, -1) {
			suites++
			if _, err := suite.Parse(&source.File{Name: filepath.Base(path), Text: block[1]}, t.TempDir()); err != nil {
				t.Error(err)
			}
		}
	}
	if suites == 0 {
		t.Error("no suite was found in the docs")
	}
}

func TestTheManualsChartIsCurrent(t *testing.T) {
	mustBeCurrent(t, "robot-ops.svg", mustExit(t, outcome.Clean, "replay", "--dir", testkit.Root(), "robot-ops", "--format", "svg"))
}

func TestTheReadmesTableIsCurrent(t *testing.T) {
	readme := readFile(t, filepath.Join(testkit.Root(), "README.md"))
	for _, run := range value.MustParse(mustExit(t, outcome.Clean, "replay", "--dir", testkit.Root(), "robot-ops", "--format", "json")).Get("runs").Items() {
		row := "| `" + run.Get("model").Text + "` | "
		for _, bucket := range []string{"valid", "semantic_violation", "schema_violation", "parse_failure", "no_call"} {
			row += run.Get("tally").Get(bucket).Text + " | "
		}
		row += run.Get("expectations").Get("met").Text + " |"
		if !strings.Contains(readme, row) {
			t.Errorf("the README lacks the row %s", row)
		}
	}
}

func TestEveryVerbsHelpHasAnExampleWithItsOwnFlags(t *testing.T) {
	for _, v := range verbs() {
		help := mustExit(t, outcome.Clean, v.name, "--help")
		for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(v.example, -1) {
			if !strings.Contains(help[strings.Index(help, "Flags:"):], flag) {
				t.Errorf("%s has no flag %s", v.name, flag)
			}
		}
		if !strings.Contains(v.example, "callpact "+v.name) {
			t.Errorf("%s has no example", v.name)
		}
	}
}
