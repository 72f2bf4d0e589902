package words

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/screened"
)

// phrases is a pattern with alternatives, of which a text is tried on only those that it has the words for.
type phrases struct {
	each []*screened.Pattern
	all  func() *regexp.Regexp
}

func pattern(alternatives ...string) func() *phrases {
	return sync.OnceValue(func() *phrases {
		p := &phrases{all: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })}
		for _, alternative := range alternatives {
			p.each = append(p.each, screened.New(regexp.MustCompile(alternative)))
		}
		return p
	})
}

func (p *phrases) areIn(text string) bool {
	return slices.ContainsFunc(p.each, func(one *screened.Pattern) bool { return one.MatchString(text) })
}

// over returns an expression that finds the same in a text as the whole pattern does, or nil if that is nothing.
func (p *phrases) over(text string) (fitting *regexp.Regexp) {
	for _, one := range p.each {
		if !one.MayMatch(text) {
			continue
		}
		if fitting != nil {
			return p.all()
		}
		fitting = one.Regexp
	}
	return fitting
}

func (p *phrases) replace(text, replacement string) string {
	if fitting := p.over(text); fitting != nil {
		return fitting.ReplaceAllString(text, replacement)
	}
	return text
}

// groups returns the first group of each match.
func (p *phrases) groups(text string) (groups []string) {
	if fitting := p.over(text); fitting != nil {
		for _, match := range fitting.FindAllStringSubmatch(text, -1) {
			groups = append(groups, match[1])
		}
	}
	return groups
}
