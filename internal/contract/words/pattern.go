package words

import (
	"iter"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
)

func pattern(alternatives ...string) *dfa.Pattern { return dfa.New(strings.Join(alternatives, "|")) }

// groupsIn returns the first group of each match.
func groupsIn(text string, p *dfa.Pattern) (groups []string) {
	for _, match := range p.FindAllStringSubmatch(text) {
		groups = append(groups, match[1])
	}
	return groups
}

// matchesIn yields the matches of a pattern that stays within a line, in the lines that have a digit.
func matchesIn(text string, p *dfa.Pattern) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if !strings.ContainsAny(line, digits) || !p.MatchString(line) {
				continue
			}
			for _, match := range p.Regexp().FindAllString(line, -1) {
				if !yield(match) {
					return
				}
			}
		}
	}
}
