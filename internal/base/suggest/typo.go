package suggest

import "strings"

// Typo returns the candidate that a name is almost surely a slip for, or "". It is stricter than Nearest,
// since it serves to refuse a name that could be meant: min_price is no slip for max_price, nor line1 for line2.
func Typo(name string, candidates []string) string {
	const shortest = 4
	plain := func(text string) string { return separators.Replace(strings.ToLower(text)) }
	digits := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text)
	}
	typed := plain(name)
	for _, candidate := range candidates {
		meant := plain(candidate)
		if candidate == name || max(len(typed), len(meant)) > longestName || digits(typed) != digits(meant) {
			continue
		}
		if typed == meant || max(len(typed), len(meant)) >= shortest && distance(typed, meant, 2) < 2 {
			return candidate
		}
	}
	return ""
}

var separators = strings.NewReplacer("_", "", "-", "")
