package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// sources proposes the results that each identifier comes from.
func (p *proposal) sources() {
	byField := map[string][]fact{}
	for _, f := range p.byKind[cameFrom] {
		// What a look-up takes from the user even once, it may take from the user.
		elsewhere := p.count[fact{kind: cameFrom, tool: f.tool, field: f.field}]
		fromResults := elsewhere == 0 || p.tools[f.tool].writes && 4*elsewhere <= p.count[fact{kind: gave, tool: f.tool, field: f.field}]
		if fromResults && f.about != "" && p.tools[f.tool].has(f.field) {
			byField[f.field] = append(byField[f.field], f)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(byField)) {
		sources := p.cover(byField[field])
		for _, f := range byField[field] {
			if sources != nil {
				p.add(f.tool, Rule{Name: slug(append([]string{"known"}, noun(field)...)...), Body: value.NewObject("from", value.NewObject(field, oneOrList(sources))), standard: custom, field: field})
			}
		}
	}
}

// cover picks a few sources that together give all but the odd value, and those look-ups that usually give them too.
// A tool's echo of its own argument is none.
func (p *proposal) cover(facts []fact) (sources []string) {
	const mostSources = 3
	everywhere, total := p.rankSources(facts), 0
	for uncovered := facts; ; {
		ranked := slices.DeleteFunc(p.rankSources(uncovered), func(s weighed) bool {
			return !slices.ContainsFunc(everywhere, func(all weighed) bool { return all.source == s.source && all.weight > 2 })
		})
		if len(ranked) == 0 {
			break
		} else if len(sources) == mostSources {
			return nil
		}
		sources, total = append(sources, ranked[0].source), total+ranked[0].weight
		uncovered = slices.DeleteFunc(slices.Clone(uncovered), func(f fact) bool { return slices.Contains(strings.Split(f.about, "\n"), ranked[0].source) })
	}
	for _, other := range everywhere {
		tool, _, _ := strings.Cut(other.source, ".")
		hasTool := slices.ContainsFunc(sources, func(source string) bool { return strings.HasPrefix(source+".", tool+".") })
		if !hasTool && len(sources) < mostSources && 2*other.weight > total && p.tools[tool] != nil && !p.tools[tool].writes && !p.isGiven(tool, facts[0].field) {
			sources = append(sources, other.source)
		}
	}
	return sources
}

type weighed struct {
	source string
	weight int
}

// rankSources puts first the source that stands in the most conversations, and of equals the plainest.
func (p *proposal) rankSources(facts []fact) (ranked []weighed) {
	weights := map[string]int{}
	for _, f := range facts {
		for source := range strings.SplitSeq(f.about, "\n") {
			if !strings.HasPrefix(source+".", f.tool+".") {
				weights[source] += p.count[f]
			}
		}
	}
	for source, weight := range weights {
		ranked = append(ranked, weighed{source, weight})
	}
	slices.SortFunc(ranked, func(a, b weighed) int {
		return cmp.Or(b.weight-a.weight, len(a.source)-len(b.source), cmp.Compare(a.source, b.source))
	})
	return ranked
}
