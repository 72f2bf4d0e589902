package learn

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// identifies reports whether a key tells one object from another.
func (p *proposal) identifies(key string) bool {
	shown := 0
	for _, f := range p.byKind[showed] {
		if f.key == key {
			shown = max(shown, p.count[f])
		}
	}
	return 20*p.count[fact{kind: shared, key: key}] <= shown
}

// states proposes the values that a thing must have to be changed, where chance would hardly give only those.
func (p *proposal) states() {
	const mostValues, rare = 12, 0.2
	for facts := range runsOf(p.byKind[stood], func(f fact) fact { return fact{tool: f.tool, field: f.field, key: f.key, about: f.about} }) {
		f := facts[0]
		isNamed := fact{kind: named, tool: f.tool, field: f.field, key: f.key}
		if !p.tools[f.tool].writes || !p.tools[f.tool].has(f.field) || !p.usually(isNamed) || !p.identifies(f.key) {
			continue
		}
		var allowed []string
		support, likely, all, values := p.count[isNamed], 0, 0, 0
		for _, seen := range facts {
			if n := p.count[seen]; n > 1 && float64(n) >= rare*float64(support) {
				allowed = append(allowed, seen.is)
			}
		}
		for _, other := range p.byKind[exists] {
			if other.key == f.key && other.about == f.about {
				if all, values = all+p.count[other], values+1; slices.Contains(allowed, other.is) {
					likely += p.count[other]
				}
			}
		}
		// A member that calls are seen to move along is a state. Any other needs far more to be more than a coincidence.
		needs, mostChance := custom, 1e-5
		if p.count[fact{kind: moved, key: f.key, about: f.about}] > 1 {
			needs, mostChance = lifecycle, 0.2
		}
		if allowed == nil || values > mostValues || math.Pow(float64(likely)/float64(all), float64(support)) > mostChance {
			continue
		}
		e, wanted := p.entity(f.key, f.field), value.MustParse("["+strings.Join(allowed, ",")+"]")
		name := slug(e.name, "is", strings.Join(allowed, " or "))
		if wanted.At(0).Is(value.Bool) {
			name = slug(e.name, map[bool]string{true: "is", false: "is not"}[wanted.At(0).True()], strings.TrimPrefix(slug(f.about), "is-"))
		}
		if len(allowed) == 1 {
			wanted = wanted.At(0)
		}
		p.add(f.tool, Rule{Name: name, Body: value.NewObject("state", value.NewObject(e.name+"."+f.about, wanted)), standard: needs, field: f.field, entity: e})
	}
}

// relations proposes how the other arguments of a change stand to the thing that it changes.
func (p *proposal) relations() {
	for _, f := range p.byKind[related] {
		t := p.tools[f.tool]
		if !t.writes || !t.has(f.field) || !t.has(f.about) || !p.identifies(f.key) || 4*p.count[f] < 3*p.count[fact{kind: named, tool: f.tool, field: f.field, key: f.key}] {
			continue
		}
		e := p.entity(f.key, f.field)
		if p.hasWiderSource(f.about, e) {
			continue
		}
		how := map[bool]string{true: "within the", false: "from the"}[strings.Contains(f.is, " <= ")]
		p.add(f.tool, Rule{Name: slug(f.about, how, e.name), Body: value.NewObject("assert", fmt.Sprintf(f.is, e.name)), standard: custom, field: f.about, entity: e})
	}
}

// hasWiderSource reports whether some other result nearly always gives a field's values too. That they are also
// the entity's own may then be only what people mostly choose.
func (p *proposal) hasWiderSource(field string, e *entity) bool {
	facts, total := slices.DeleteFunc(slices.Clone(p.byKind[cameFrom]), func(f fact) bool { return f.field != field }), 0
	for _, f := range facts {
		total += p.count[f]
	}
	return slices.ContainsFunc(p.rankSources(facts), func(s weighed) bool {
		return 10*s.weight >= 9*total && !slices.ContainsFunc(e.shownBy, func(tool string) bool { return strings.HasPrefix(s.source+".", tool+".") })
	})
}

// runsOf yields the runs of sorted facts that have the same key.
func runsOf(facts []fact, keyOf func(fact) fact) iter.Seq[[]fact] {
	return func(yield func([]fact) bool) {
		for len(facts) > 0 {
			end := slices.IndexFunc(facts, func(f fact) bool { return keyOf(f) != keyOf(facts[0]) })
			if end < 0 {
				end = len(facts)
			}
			if !yield(facts[:end]) {
				return
			}
			facts = facts[end:]
		}
	}
}
