package learn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/contract"
)

// choose keeps the candidates that met their standard, and that nothing else implies.
func (l *Learnt) choose(p *proposal) {
	for _, r := range p.rules {
		l.weigh(r)
	}
	kept := slices.Clone(l.Rules)
	l.Rules = slices.DeleteFunc(l.Rules, func(r *Rule) bool { return !r.addsTo(kept) })
	l.Rules = slices.DeleteFunc(l.Rules, l.isKnown)
	for i, r := range l.Rules {
		l.name(r, l.Rules[:i])
		// A tool that had no identifier in these calls may have one in others.
		if r.parsed.EveryField && len(r.Tools) == len(r.trial.byTool) {
			r.Tools = nil
		}
		r.forWriters = r.ofAllChanges && l.into == nil && len(r.Tools) > 1 && len(r.Tools) == len(r.trial.byTool) &&
			p.hasUnseenWriter()
	}
	l.entities = slices.DeleteFunc(p.entities, func(e *entity) bool {
		return e.isKnown || !slices.ContainsFunc(l.Rules, func(r *Rule) bool { return r.entity == e })
	})
}

// weigh takes a candidate as a rule, as a warning, or not at all.
func (l *Learnt) weigh(r *Rule) {
	r.Tools = slices.DeleteFunc(r.Tools, func(tool string) bool { return !r.suits(r.trial.byTool[tool]) })
	r.sum()
	broken := r.Calls - r.Held
	switch {
	case r.Conversations < r.support || l.Conversations < fewConversations && broken > 0:
	case r.allows(broken, r.Calls):
		l.Rules = append(l.Rules, r)
	case 4*r.Held >= 3*r.Calls && !r.allOrNothing:
		r.Warns = true
		l.Rules = append(l.Rules, r)
	}
}

// allows reports whether that many exceptions are few enough.
func (s standard) allows(broken, calls int) bool {
	return float64(broken) <= s.exceptions*float64(calls)
}

// suits reports whether a rule is one of a tool's at all.
func (r *Rule) suits(t *tally) bool {
	switch r.sharing {
	case allTools:
		return true
	case provenTools:
		return r.allows(t.broken, t.calls)
	}
	return t.calls > 0 && 3*t.broken <= t.calls
}

// sum totals the evidence of the rule's tools.
func (r *Rule) sum() {
	r.Held = 0
	r.Calls = 0
	r.Conversations = 0
	r.Exceptions = nil
	for _, tool := range r.Tools {
		t := r.trial.byTool[tool]
		r.Calls += t.calls
		r.Held += t.calls - t.broken
		r.Exceptions = firstExceptions(append(r.Exceptions, t.exceptions...))
	}
	for tools, count := range r.trial.conversations {
		if slices.ContainsFunc(strings.Split(tools, "\n"), r.isFor) {
			r.Conversations += count
		}
	}
}

func (r *Rule) isFor(tool string) bool { return slices.Contains(r.Tools, tool) }

// addsTo reports whether the rule says something, of a tool that was called, that none of the others implies.
func (r *Rule) addsTo(others []*Rule) bool {
	return slices.ContainsFunc(r.Tools, func(tool string) bool {
		implies := func(other *Rule) bool { return other != r && !other.Warns && other.isFor(tool) && other.implies(r) }
		return r.trial.byTool[tool].calls > 0 && !slices.ContainsFunc(others, implies)
	})
}

// implies reports whether a call that keeps the rule must keep the other.
func (r *Rule) implies(other *Rule) bool {
	switch {
	case r.field != other.field:
		return false
	case r.relation != "" && other.relation != "":
		return !isBound(r.relation) && strings.Replace(r.relation, " == ", " <= ", 1) == other.relation
	case r.relation != "":
		return other.sources != nil && !isBound(r.relation)
	case r.entity != nil && r.Body.Get("assert") == nil:
		// A thing must be seen to be in a state, and nothing but the look-ups may show it.
		isNoLookUp := func(tool string) bool { return !slices.Contains(other.lookUps, tool) }
		return other.lookUps != nil && !slices.ContainsFunc(r.entity.shownBy, isNoLookUp)
	}
	return slices.ContainsFunc(other.sources, func(source string) bool {
		return slices.ContainsFunc(r.lookUps, func(tool string) bool { return isOfTool(source, tool) })
	})
}

// isKnown takes from a rule the tools for which the suite says the same already, and reports whether that leaves any
// evidence.
func (l *Learnt) isKnown(r *Rule) bool {
	if l.into == nil {
		return false
	}
	// Where the two differ beyond that, the suite's own is intent, which wins.
	covers := func(own *contract.Rule) bool { return own.Covers(r.parsed) }
	r.Tools = slices.DeleteFunc(r.Tools, func(tool string) bool {
		return slices.ContainsFunc(l.into.RulesFor(tool), covers)
	})
	r.sum()
	return r.Calls == 0
}

// name gives a rule a name that no earlier one has, nor any in the suite.
func (l *Learnt) name(r *Rule, earlier []*Rule) {
	taken := map[string]bool{}
	for _, other := range earlier {
		taken[other.Name] = true
	}
	for _, own := range l.seen.known.AllRules() {
		taken[own.Name] = true
	}
	if taken[r.Name] {
		r.Name = slug(r.Name, "for", r.Tools[0])
	}
	wanted := r.Name
	for n := 2; taken[r.Name]; n++ {
		r.Name = wanted + "-" + strconv.Itoa(n)
	}
}

func (c *census) hasUnseenWriter() bool {
	return slices.ContainsFunc(c.sortedTools(), func(t *tool) bool { return t.writes && c.support(t.name) == 0 })
}
