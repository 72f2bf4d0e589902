//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/testkit"
)

var (
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	code        = regexp.MustCompile("(?ms)^```.*?^```$")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func prose(t *testing.T, path string) string { return code.ReplaceAllString(readPage(t, path), "") }

// hasAnchor makes anchors of headings as GitHub does.
func hasAnchor(page, anchor string) bool {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

// An archive holds README.md and docs, so a link to anything else would be dead there.
func TestTheManualsLinksLeadWithinIt(t *testing.T) {
	for _, path := range pages() {
		for _, found := range link.FindAllStringSubmatch(prose(t, path), -1) {
			target, anchor := path, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			inside, _ := filepath.Rel(testkit.Root(), target)
			switch _, err := os.Stat(target); {
			case err != nil:
				t.Errorf("%s: %v", filepath.Base(path), err)
			case inside != "README.md" && !strings.HasPrefix(inside, "docs/"):
				t.Errorf("%s links to %s, which an archive lacks; name it without a link", filepath.Base(path), inside)
			case anchor != "" && !hasAnchor(prose(t, target), anchor):
				t.Errorf("%s: %s has no heading #%s", filepath.Base(path), inside, anchor)
			}
		}
	}
}

func TestTheManualsPagesAreAllInTheReadme(t *testing.T) {
	_, contents, _ := strings.Cut(readPage(t, filepath.Join(testkit.Root(), "README.md")), "\n## Manual\n")
	for _, path := range pages() {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(contents, "](docs/"+name+")") {
			t.Errorf("the README's table of pages lacks docs/%s", name)
		}
	}
}
