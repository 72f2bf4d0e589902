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
		if f.about != "" && p.tools[f.tool].has(f.field) && p.comesFromResults(f.tool, f.field) {
			byField[f.field] = append(byField[f.field], f)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(byField)) {
		sources := p.cover(byField[field])
		if sources == nil {
			continue
		}
		for _, f := range byField[field] {
			p.add(f.tool, Rule{
				Name:     slug("known", strings.Join(noun(field), " ")),
				Body:     value.NewObject("from", value.NewObject(field, oneOrList(sources))),
				standard: custom,
				field:    field,
				sources:  sources,
			})
		}
	}
}

// comesFromResults is strict with a look-up: what that takes from the user even once, it may take from the user.
func (p *proposal) comesFromResults(tool, field string) bool {
	elsewhere := p.count[fact{kind: cameFrom, tool: tool, field: field}]
	return elsewhere == 0 || p.tools[tool].writes && 4*elsewhere <= p.timesGiven(tool, field)
}

// isOfTool reports whether a source is a path in a tool's result.
func isOfTool(source, tool string) bool { return strings.HasPrefix(source+".", tool+".") }

const mostSources = 3

// cover picks a few sources that together give all but the odd value, and those look-ups that usually give them too.
// A tool's echo of its own argument is none.
func (p *proposal) cover(facts []fact) (sources []string) {
	everywhere := p.rankSources(facts)
	isRare := func(s weighed) bool {
		at := slices.IndexFunc(everywhere, func(all weighed) bool { return all.source == s.source })
		return everywhere[at].weight <= 2
	}
	uncovered := slices.Clone(facts)
	total := 0
	for {
		ranked := slices.DeleteFunc(p.rankSources(uncovered), isRare)
		if len(ranked) == 0 {
			break
		}
		if len(sources) == mostSources {
			return nil
		}
		best := ranked[0]
		sources = append(sources, best.source)
		total += best.weight
		uncovered = slices.DeleteFunc(uncovered, func(f fact) bool {
			return slices.Contains(strings.Split(f.about, "\n"), best.source)
		})
	}
	for _, other := range everywhere {
		isUsual := 2*other.weight > total
		if len(sources) < mostSources && isUsual && p.isFurtherLookUp(other.source, sources, facts[0].field) {
			sources = append(sources, other.source)
		}
	}
	return sources
}

// isFurtherLookUp reports whether a source is of a look-up that is not among those picked, and is not given the field.
func (p *proposal) isFurtherLookUp(source string, picked []string, field string) bool {
	name, _, _ := strings.Cut(source, ".")
	if slices.ContainsFunc(picked, func(other string) bool { return isOfTool(other, name) }) {
		return false
	}
	return p.tools[name] != nil && !p.tools[name].writes && p.timesGiven(name, field) == 0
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
			if !isOfTool(source, f.tool) {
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
