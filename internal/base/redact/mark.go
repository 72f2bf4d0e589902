package redact

import (
	"fmt"
	"regexp"
	"strings"
)

// mark stands where something was taken out.
const mark = "[redacted]"

func numberedMark(number int) string { return fmt.Sprintf("[redacted-%d]", number) }

// WithNumber gives a text's first plain mark a number.
func WithNumber(text string, number int) string {
	return strings.Replace(text, mark, numberedMark(number), 1)
}

// numbered is what a Numbering writes, also as a program puts it into a URL.
const numbered = `\[redacted-(\d+)\]|%5[Bb]redacted-(\d+)%5[Dd]|redacted-(\d+)(?:@|%40)redacted\.invalid`

var (
	numberedMarks = regexp.MustCompile(numbered)
	anyMark       = regexp.MustCompile(numbered + `|\[redacted(?: \d+)?\]`)
)

// marksIn returns the bounds of a text's marks of one kind.
func marksIn(text string, kind *regexp.Regexp) [][]int {
	if !strings.Contains(text, "redacted") {
		return nil
	}
	return kind.FindAllStringIndex(text, -1)
}

// Shows reports whether something was redacted in a text.
func Shows(text string) bool { return len(marksIn(text, anyMark)) > 0 }

// MayBeNumbered is false for a text that has no numbered mark. It is much cheaper than a search for one.
func MayBeNumbered(text string) bool {
	// The hyphen is the rarest of its characters, and so the quickest to find.
	for before := range strings.SplitSeq(text, "-") {
		if strings.HasSuffix(before, "redacted") {
			return true
		}
	}
	return false
}

func isMark(text string) bool {
	found := marksIn(text, anyMark)
	return len(found) == 1 && found[0][1]-found[0][0] == len(text)
}

// Hid reports whether redacting a text could have given the stored one.
func Hid(stored, text string) bool {
	if !Shows(stored) {
		return false
	}
	kept := anyMark.Split(stored, -1)
	for i := range kept {
		kept[i] = regexp.QuoteMeta(kept[i])
	}
	pattern, err := regexp.Compile("(?s)^" + strings.Join(kept, ".*") + "$")
	return err == nil && pattern.MatchString(text)
}

// spareMarks cuts the text's marks out of merged edits: a pattern such as [a-z]+ matches them too.
func spareMarks(text string, edits []edit) []edit {
	if len(edits) == 0 {
		return nil
	}
	var kept []edit
	marks := append(marksIn(text, anyMark), []int{len(text), len(text)})
	for _, e := range edits {
		for e.start < e.end {
			for marks[0][1] <= e.start {
				marks = marks[1:]
			}
			if end := min(e.end, marks[0][0]); e.start < end {
				kept = append(kept, hiding(text, e.start, end))
			}
			e.start = marks[0][1]
		}
	}
	return kept
}
