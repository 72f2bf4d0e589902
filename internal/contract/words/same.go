package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold gives a text in lower case, with full-width letters and the digits of any script as ASCII.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return strings.ToLower(narrow(text))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func narrow(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case r == '‐' || r == '‑' || r == '‒' || r == '−':
			return '-'
		case unicode.IsDigit(r):
			zero := r // each script's digits run from its zero, in blocks of ten
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		}
		return r
	}, norm.NFKC.String(text))
}

const digits = "0123456789"

var separators = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "")

// Key is the same for two texts that are the same value: letter case, the script of digits, a leading # or +, and
// spaces or hyphens between the groups of an id make no difference.
func Key(text string) string {
	if isKey(text) {
		return text
	}
	text = strings.TrimLeft(strings.TrimSpace(Fold(text)), "#")
	if text == "" || text[0] != '+' && !hasSeparator(text[1:]) || !strings.ContainsAny(text, digits) {
		return text
	}
	if text[0] == '-' {
		return "-" + separators.Replace(text)
	}
	return strings.TrimPrefix(separators.Replace(text), "+")
}

// isKey is true of most ids, which have only small letters, digits and underscores.
func isKey(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_' {
			return false
		}
	}
	return true
}

func hasSeparator(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == ' ' || c == '-' || c == '(' || c == ')' {
			return true
		}
	}
	return false
}

// Grouped returns the Key of each id or number that a text writes, whole, in one group or several.
func Grouped(text string) (keys []string) {
	if !isASCII(text) {
		text = narrow(text)
	}
	for run := range matchesIn(text, groupRun) {
		groups := strings.Fields(run)
		if !strings.ContainsAny(run, digits) {
			continue
		}
		keys = append(keys, Key(run))
		if len(groups) == 1 {
			continue
		}
		// The first may be a country's code or a word before the id, and the last a word after it.
		if first := groups[0]; first[0] == '+' || !strings.ContainsAny(first, digits) {
			keys = append(keys, Key(strings.Join(groups[1:], " ")))
		}
		if last := len(groups) - 1; !strings.ContainsAny(groups[last], digits) {
			keys = append(keys, Key(strings.Join(groups[:last], " ")))
		}
		for _, group := range groups {
			if strings.ContainsFunc(group, unicode.IsLetter) {
				keys = append(keys, Key(group))
			}
		}
	}
	return keys
}

// A group has a digit, or is a few capitals. What a point or an @ ties to it belongs to it.
const group = `(?:\(\d+\)[\w-]*|\+?\b(?:\w+[-.@])*\w*\d\w*(?:[-.@]\w+)*|\b[A-Z]{1,4}\b)`

var groupRun = pattern(group + `(?: ` + group + `)*`)
