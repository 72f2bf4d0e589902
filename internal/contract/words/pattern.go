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
	// unions has an expression for each set of alternatives that was needed, by its bits. A small one runs faster.
	unions sync.Map
}

func pattern(alternatives ...string) func() *phrases {
	return sync.OnceValue(func() *phrases {
		p := &phrases{}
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
func (p *phrases) over(text string) *regexp.Regexp {
	var set uint
	for i, one := range p.each {
		if one.MayMatch(text) {
			set |= 1 << i
		}
	}
	if set == 0 {
		return nil
	}
	return p.union(set)
}

func (p *phrases) all() *regexp.Regexp { return p.union(1<<len(p.each) - 1) }

func (p *phrases) union(set uint) *regexp.Regexp {
	if known, ok := p.unions.Load(set); ok {
		return known.(*regexp.Regexp)
	}
	var alternatives []string
	for i, one := range p.each {
		if set&(1<<i) != 0 {
			alternatives = append(alternatives, one.String())
		}
	}
	union := regexp.MustCompile(strings.Join(alternatives, "|"))
	p.unions.Store(set, union)
	return union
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
