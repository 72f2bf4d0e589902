// Package suggest finds the name that a misspelt one probably meant.
package suggest

import (
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
)

const longestName = 64

// Nearest returns the first of the closest candidates, or "" if none is close.
func Nearest(name string, candidates []string) string {
	if len(name) > longestName || len(candidates) > limits.Suggestions {
		return ""
	}
	name = strings.ToLower(name)
	best, bound := "", max(2, len(name)/3+1)
	for _, candidate := range candidates {
		if gap := len(candidate) - len(name); gap >= bound || -gap >= bound || len(candidate) > longestName {
			continue
		}
		if bound == 1 && !strings.EqualFold(name, candidate) {
			continue // only another letter case could still be closer
		}
		if d := distance(name, strings.ToLower(candidate), bound); d < bound {
			best, bound = candidate, d
		}
	}
	return best
}

// Hint returns `; did you mean "x"?`, or "" if no candidate is close.
func Hint(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return "; did you mean " + strconv.Quote(nearest) + "?"
	}
	return ""
}

// HintOrList is Hint, but falls back on listing the candidates.
func HintOrList(name string, candidates []string) string {
	const listed = 24
	if hint := Hint(name, candidates); hint != "" || len(candidates) == 0 {
		return hint
	}
	if len(candidates) > listed {
		return "; use one of " + strings.Join(candidates[:listed], ", ") + ", …"
	}
	return "; use one of " + strings.Join(candidates, ", ")
}

// distance counts edits, with a swap of neighbours as one. It gives up at the bound.
func distance(a, b string, bound int) int {
	var rows [3][2*longestName + 1]uint8 // lower-casing can lengthen a name
	before := &rows[0]
	above := &rows[1]
	row := &rows[2]
	for j := range len(b) + 1 {
		above[j] = uint8(j)
	}
	for i := range len(a) {
		row[0] = uint8(i + 1)
		least := row[0]
		for j := range len(b) {
			cost := above[j]
			if a[i] != b[j] {
				cost = 1 + min(cost, above[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, before[j-1]+1)
			}
			row[j+1], least = cost, min(least, cost)
		}
		if int(least) > bound {
			return bound
		}
		before, above, row = above, row, before
	}
	return int(above[len(b)])
}
