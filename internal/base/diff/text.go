// Package diff says briefly how something differs from what was recorded.
package diff

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/callpact/callpact/internal/base/value"
)

const (
	shownPlaces  = 4
	contextWords = 6
	// longestRun keeps a rewritten text from being printed whole.
	longestRun = 240
)

// Text returns a "- old" and a "+ new" line for each place where two texts differ,
// with a few words around it.
func Text(before, after string) []string {
	old, fresh := words(before), words(after)
	var places []lcs.Diff
	for _, d := range lcs.DiffLines(old, fresh) {
		if last := len(places) - 1; last >= 0 && d.Start-places[last].End <= 2*contextWords {
			places[last].End, places[last].ReplEnd = d.End, d.ReplEnd
		} else {
			places = append(places, d)
		}
	}
	var lines []string
	for _, d := range places[:min(len(places), shownPlaces)] {
		lines = append(lines, "- "+excerpt(old, d.Start, d.End), "+ "+excerpt(fresh, d.ReplStart, d.ReplEnd))
	}
	return withRest(lines, len(places))
}

func withRest(lines []string, places int) []string {
	if places > shownPlaces {
		return append(lines, fmt.Sprintf("… and %d more", places-shownPlaces))
	}
	return lines
}

// words cuts a text after each run of spaces.
func words(text string) (list []string) {
	start, inSpace := 0, false
	for i, r := range text {
		if inSpace && !unicode.IsSpace(r) {
			list = append(list, text[start:i])
			start = i
		}
		inSpace = unicode.IsSpace(r)
	}
	return append(list, text[start:])
}

// excerpt quotes its text, so that a change in white space shows.
func excerpt(list []string, start, end int) string {
	from, to := max(0, start-contextWords), min(len(list), end+contextWords)
	text := value.Shorten(strings.Join(list[from:to], ""), longestRun)
	if from > 0 {
		text = "…" + text
	}
	if to < len(list) && !strings.HasSuffix(text, "…") {
		text += "…"
	}
	return value.Quote(text)
}

// Difference is one place where two values differ. Either side may be absent.
type Difference struct {
	Path          string
	Before, After *value.Value
}

// Differences lists where two values differ, in key order.
func Differences(before, after *value.Value) []Difference { return differences(nil, "", before, after) }

func differences(found []Difference, path string, before, after *value.Value) []Difference {
	switch {
	case value.Equal(before, after):
	case before.Is(value.Object) && after.Is(value.Object):
		keys := slices.Concat(before.Keys(), after.Keys())
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			found = differences(found, strings.TrimPrefix(path+"."+key, "."), before.Get(key), after.Get(key))
		}
	case before.Is(value.Array) && after.Is(value.Array):
		for i := range max(len(before.Kids), len(after.Kids)) {
			found = differences(found, fmt.Sprintf("%s[%d]", path, i), before.At(i), after.At(i))
		}
	default:
		return append(found, Difference{path, before, after})
	}
	return found
}

// Values returns a few lines that show how two values differ.
func Values(before, after *value.Value) []string { return Lines(Differences(before, after)) }

// Lines is Values for differences that are known.
func Lines(found []Difference) []string {
	var lines []string
	for _, d := range found[:min(len(found), shownPlaces)] {
		areTexts := d.Before.Is(value.String) && d.After.Is(value.String)
		if areTexts && (d.Path == "" || len(d.Before.Text)+len(d.After.Text) > 60) {
			if d.Path != "" {
				lines = append(lines, d.Path+":")
			}
			lines = append(lines, Text(d.Before.Text, d.After.Text)...)
		} else {
			lines = append(lines, d.String())
		}
	}
	return withRest(lines, len(found))
}

func (d Difference) String() string {
	side := func(v *value.Value) string {
		if v == nil {
			return "(absent)"
		}
		return v.Brief()
	}
	return strings.TrimSpace(d.Path + " " + side(d.Before) + " → " + side(d.After))
}
