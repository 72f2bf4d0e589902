package glob

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestAGlobFitsWhatItsExpressionMatches(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		for range 20 {
			glob := rapid.StringOfN(rapid.RuneFrom([]rune("abéè/*?")), 0, 5, -1).Draw(t, "glob")
			name := rapid.StringOfN(rapid.RuneFrom([]rune("abéè/")), 0, 5, -1).Draw(t, "name")
			expression := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(glob) + "$")
			if want := expression.MatchString(name); Fits(glob, name) != want {
				t.Fatalf("%q on %q: want %v", glob, name, want)
			}
		}
	})
}
