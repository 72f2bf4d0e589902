package golden

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/format/goldenfile"
)

func TestAlignPrefersTheSameCallAndThenTheSameTool(t *testing.T) {
	calls := func(text string) (list []goldenfile.Call) {
		for _, word := range strings.Fields(text) {
			list = append(list, goldenfile.Call{Tool: word[:1], Arguments: word[1:]})
		}
		return list
	}
	for _, c := range [][3]string{
		{"a1 b1", "a1 c1 b1", "[{0 0} {-1 1} {1 2}]"},
		{"a1 b1 c1", "b2 c1", "[{0 -1} {1 0} {2 1}]"},
		{"a1", "b1 c1", "[{0 0} {-1 1}]"},
	} {
		if got := fmt.Sprint(align(calls(c[0]), calls(c[1]))); got != c[2] {
			t.Errorf("%s to %s gives %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
