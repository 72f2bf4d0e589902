package filename

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestPlainNamesStayReadable(t *testing.T) {
	if got := Name("ollama/qwen2.5:7b-instruct"); got != "ollama+qwen2.5@7b-instruct" {
		t.Error(got)
	}
	for _, name := range []string{"", "..", "con", "nul.txt", "com1", "_context", "a.", "a~2", "Café", strings.Repeat("a", 300)} {
		if got := Name(name); !strings.Contains(got, "=") || len(got) > longest {
			t.Errorf("Name(%q) = %q", name, got)
		}
	}
}

func TestNamesNeverCollideOrEscape(t *testing.T) {
	safe := regexp.MustCompile(`^[A-Za-z0-9+@=][A-Za-z0-9._+@=-]*$`)
	name := rapid.StringOfN(rapid.RuneFrom([]rune(`aA./\+:@= é~_-`)), 0, 3, -1)
	testkit.Property(t, func(t *rapid.T) {
		seen := map[string]string{}
		for _, original := range rapid.SliceOfN(name, 50, 50).Draw(t, "names") {
			file := Name(original)
			if other, taken := seen[strings.ToLower(file)]; taken && other != original || !safe.MatchString(file) {
				t.Fatalf("%q and %q give %q", original, other, file)
			}
			seen[strings.ToLower(file)] = original
		}
	})
}
