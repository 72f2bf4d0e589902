package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Includes reports whether v has the wanted values. An object may have more members than are wanted,
// an array must have as many elements, a wanted null stands for absent, and a matcher for what meets it.
func Includes(v, wanted *value.Value) bool { return wanted == nil || firstGap(wanted, v, "") == "" }

// firstGap words the first place where v lacks what is wanted, or returns "".
func firstGap(wanted, v *value.Value, path string) string {
	switch {
	case !wanted.Given() && !v.Given():
		return ""
	case IsMatcher(wanted):
		asWritten := func(m value.Value) bool { return value.Equal(&m, v.Get(m.Key)) }
		if satisfies(v, wanted) ||
			!slices.ContainsFunc(wanted.Kids, func(m value.Value) bool { return !asWritten(m) }) {
			return ""
		}
	case wanted.Kind == value.Object && v.Is(value.Object):
		for _, member := range wanted.SortedMembers() {
			if gap := firstGap(&member, v.Get(member.Key), strings.TrimPrefix(path+"."+member.Key, ".")); gap != "" {
				return gap
			}
		}
		return ""
	case wanted.Kind == value.Array && v.Is(value.Array) && len(wanted.Kids) == len(v.Kids):
		for i := range wanted.Kids {
			if gap := firstGap(&wanted.Kids[i], &v.Kids[i], fmt.Sprintf("%s[%d]", path, i)); gap != "" {
				return gap
			}
		}
		return ""
	case value.Equal(wanted, v):
		return ""
	}
	return fmt.Sprintf("wanted %s %s, got %s", cmp.Or(path, "the result"), wording(wanted), v.Brief())
}

// inOrder reports whether the things that came answer those that were wanted: one for one (exact),
// one for one in any order (any), or in order with others between (subsequence).
func inOrder(order string, wanted, came int, answers func(wanted, came int) bool) bool {
	if order != "subsequence" && wanted != came {
		return false
	}
	if order == "any" {
		return pairsUp(wanted, answers)
	}
	next := 0
	for i := 0; i < came && next < wanted; i++ {
		if answers(next, i) {
			next++
		}
	}
	return next == wanted
}

// pairsUp finds a perfect matching. Taking the first fit would fail where one call answers two wishes.
func pairsUp(count int, answers func(wanted, came int) bool) bool {
	partner := map[int]int{}
	var place func(wanted int, tried []bool) bool
	place = func(wanted int, tried []bool) bool {
		for came := range count {
			if tried[came] || !answers(wanted, came) {
				continue
			}
			tried[came] = true
			if other, taken := partner[came]; !taken || place(other, tried) {
				partner[came] = wanted
				return true
			}
		}
		return false
	}
	for wanted := range count {
		if !place(wanted, make([]bool, count)) {
			return false
		}
	}
	return true
}
