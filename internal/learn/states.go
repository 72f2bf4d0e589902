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
	withoutValue := func(f fact) fact {
		f.is = ""
		return f
	}
	for facts := range runsOf(p.byKind[stood], withoutValue) {
		f := facts[0]
		isNamed := fact{kind: named, tool: f.tool, field: f.field, key: f.key}
		t := p.tools[f.tool]
		if t.writes && t.has(f.field) && p.usually(isNamed) && p.identifies(f.key) {
			p.state(facts, p.count[isNamed])
		}
	}
}

// state proposes a rule from the values that one member had when a tool was called, in that many conversations.
func (p *proposal) state(facts []fact, support int) {
	const rare = 0.2
	var allowed []string
	for _, seen := range facts {
		if n := p.count[seen]; n > 1 && float64(n) >= rare*float64(support) {
			allowed = append(allowed, seen.is)
		}
	}
	// A member that calls are seen to move along is a state. Any other needs far more to be more than a coincidence.
	f := facts[0]
	needs, mostChance := custom, 1e-5
	if p.count[fact{kind: moved, key: f.key, about: f.about}] > 1 {
		needs, mostChance = lifecycle, 0.2
	}
	if allowed == nil || math.Pow(p.shareWith(f.key, f.about, allowed), float64(support)) > mostChance {
		return
	}
	e := p.entity(f.key, f.field)
	wanted := value.MustParse("[" + strings.Join(allowed, ",") + "]")
	name := stateName(e.name, f.about, wanted)
	if len(allowed) == 1 {
		wanted = wanted.At(0)
	}
	body := value.NewObject("state", value.NewObject(e.name+"."+f.about, wanted))
	p.add(f.tool, Rule{Name: name, Body: body, standard: needs, field: f.field, entity: e})
}

// shareWith returns the share of all things with a key whose member has one of those values.
// It is 1 for a member with too many values to be a state.
func (p *proposal) shareWith(key, member string, allowed []string) float64 {
	const mostValues = 12
	var with, all, values int
	for _, f := range p.byKind[exists] {
		if f.key != key || f.about != member {
			continue
		}
		values++
		all += p.count[f]
		if slices.Contains(allowed, f.is) {
			with += p.count[f]
		}
	}
	if values > mostValues {
		return 1
	}
	return float64(with) / float64(all)
}

func stateName(thing, member string, wanted *value.Value) string {
	first := wanted.At(0)
	if !first.Is(value.Bool) {
		var states []string
		for _, state := range wanted.Items() {
			states = append(states, state.JSON())
		}
		return slug(thing, "is", strings.Join(states, " or "))
	}
	quality := strings.TrimPrefix(slug(member), "is-")
	if first.True() {
		return slug(thing, "is", quality)
	}
	return slug(thing, "is not", quality)
}

// relations proposes how the other arguments of a change stand to the thing that it changes.
func (p *proposal) relations() {
	for _, f := range p.byKind[related] {
		t := p.tools[f.tool]
		isUsual := 4*p.count[f] >= 3*p.count[fact{kind: named, tool: f.tool, field: f.field, key: f.key}]
		if !isUsual || !t.writes || !t.has(f.field) || !t.has(f.about) || !p.identifies(f.key) {
			continue
		}
		e := p.entity(f.key, f.field)
		if p.hasWiderSource(f.about, e) {
			continue
		}
		relation := fmt.Sprintf(f.is, e.name)
		how := "from the"
		if isBound(relation) {
			how = "within the"
		}
		p.add(f.tool, Rule{
			Name:     slug(f.about, how, e.name),
			Body:     value.NewObject("assert", relation),
			standard: custom,
			field:    f.about,
			entity:   e,
			relation: relation,
		})
	}
}

func isBound(relation string) bool { return strings.Contains(relation, " <= ") }

// hasWiderSource reports whether some other result nearly always gives a field's values too. That they are also
// the entity's own may then be only what people mostly choose.
func (p *proposal) hasWiderSource(field string, e *entity) bool {
	facts := slices.DeleteFunc(slices.Clone(p.byKind[cameFrom]), func(f fact) bool { return f.field != field })
	total := 0
	for _, f := range facts {
		total += p.count[f]
	}
	return slices.ContainsFunc(p.rankSources(facts), func(s weighed) bool {
		isOwn := slices.ContainsFunc(e.shownBy, func(tool string) bool { return isOfTool(s.source, tool) })
		return 10*s.weight >= 9*total && !isOwn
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
