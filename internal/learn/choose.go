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
		// Whether users are asked is one habit, so no tool is picked out for having been lucky.
		if r.parsed.Kind != "confirmed" {
			r.Tools = slices.DeleteFunc(r.Tools, func(tool string) bool { return !r.suits(r.trial.byTool[tool]) })
		}
		r.sum()
		switch isRare := float64(r.Calls-r.Held) <= r.exceptions*float64(r.Calls); {
		case r.Conversations < r.support || l.Conversations < fewConversations && r.Held < r.Calls:
		case isRare:
			l.Rules = append(l.Rules, r)
		case 4*r.Held >= 3*r.Calls && r.parsed.Kind != "from" && r.entity == nil:
			l.Habits = append(l.Habits, r)
		}
	}
	chosen := slices.Clone(l.Rules)
	l.Rules = slices.DeleteFunc(l.Rules, func(r *Rule) bool {
		return !slices.ContainsFunc(r.Tools, func(tool string) bool {
			return r.trial.byTool[tool].calls > 0 && !slices.ContainsFunc(chosen, func(other *Rule) bool {
				return other != r && slices.Contains(other.Tools, tool) && p.implies(other, r)
			})
		})
	})
	l.Rules, l.Habits = slices.DeleteFunc(l.Rules, l.isKnown), slices.DeleteFunc(l.Habits, l.isKnown)
	for i, r := range slices.Concat(l.Rules, l.Habits) {
		l.name(r, slices.Concat(l.Rules, l.Habits)[:i])
		// A tool that had no identifier in these calls may have one in others.
		if r.parsed.Identifiers && len(r.Tools) == len(r.trial.byTool) {
			r.Tools = nil
		}
	}
	l.entities = slices.DeleteFunc(p.entities, func(e *entity) bool {
		return e.isKnown || !slices.ContainsFunc(l.Rules, func(r *Rule) bool { return r.entity == e })
	})
}

// suits reports whether a rule is one of a tool's at all. That is a low bar, so that the evidence of a shared
// rule is not made of the tools that were lucky; only what may be done once is a matter of each tool.
func (r *Rule) suits(t *tally) bool {
	if r.parsed.Kind == "unique" {
		return float64(t.broken) <= r.exceptions*float64(t.calls)
	}
	return 3*t.broken <= t.calls
}

// sum totals the evidence of the rule's tools.
func (r *Rule) sum() {
	r.Held, r.Calls, r.Conversations, r.Exceptions = 0, 0, 0, nil
	for _, tool := range r.Tools {
		t := r.trial.byTool[tool]
		r.Calls, r.Held, r.Exceptions = r.Calls+t.calls, r.Held+t.calls-t.broken, firstExceptions(append(r.Exceptions, t.exceptions...))
	}
	for tools, count := range r.trial.conversations {
		if slices.ContainsFunc(strings.Split(tools, "\n"), func(tool string) bool { return slices.Contains(r.Tools, tool) }) {
			r.Conversations += count
		}
	}
}

// implies reports whether a call that keeps one rule must keep the other.
func (p *proposal) implies(a, b *Rule) bool {
	if a.field != b.field && b.field != "" {
		return false
	}
	source := func(target contract.Target) bool { return slices.Contains(a.parsed.Peers, target.Tool) }
	switch a.parsed.Kind + " " + b.parsed.Kind {
	case "state after": // nothing but the look-up shows the thing
		return !slices.ContainsFunc(a.entity.shownBy, func(tool string) bool { return !slices.Contains(b.parsed.Peers, tool) })
	case "after from":
		return slices.ContainsFunc(b.parsed.Targets[0].Sources(), source)
	case "assert from":
		return !strings.Contains(a.parsed.Assert.Source, " <= ")
	case "assert assert":
		return a.parsed.Assert.Source != b.parsed.Assert.Source && strings.Replace(a.parsed.Assert.Source, " == ", " <= ", 1) == b.parsed.Assert.Source
	}
	return false
}

// isKnown takes from a rule the tools for which the suite says the same already, and reports whether that leaves any evidence.
func (l *Learnt) isKnown(r *Rule) bool {
	if l.into == nil {
		return false
	}
	r.Tools = slices.DeleteFunc(r.Tools, func(tool string) bool {
		return slices.ContainsFunc(l.into.RulesFor(tool), func(own *contract.Rule) bool { return saysTheSame(own, r.parsed) })
	})
	r.sum()
	return r.Calls == 0
}

// saysTheSame reports whether a suite's own rule is about all that a learnt one is. How it differs beyond that is intent, which wins.
func saysTheSame(own, learnt *contract.Rule) bool {
	subjects := func(r *contract.Rule) (all []string) {
		for _, field := range r.Fields {
			all = append(all, field.String())
		}
		for _, target := range r.Targets {
			if target.Entity != nil {
				all = append(all, target.Entity.Name+"."+target.Field.String())
			}
		}
		for _, path := range r.Paths {
			all = append(all, strings.Join(path, "."))
		}
		return all
	}
	has := subjects(own)
	return (own.Kind == learnt.Kind || own.Kind == "catalog" && learnt.Kind == "from") && own.Identifiers == learnt.Identifiers &&
		!slices.ContainsFunc(subjects(learnt), func(subject string) bool { return !slices.Contains(has, subject) })
}

// name gives a rule a name that no earlier one has, nor any in the suite.
func (l *Learnt) name(r *Rule, earlier []*Rule) {
	isTaken := func() bool {
		return slices.ContainsFunc(earlier, func(other *Rule) bool { return other.Name == r.Name }) ||
			l.into != nil && slices.ContainsFunc(l.into.AllRules(), func(own *contract.Rule) bool { return own.Name == r.Name })
	}
	if isTaken() {
		r.Name = slug(r.Name, "for", r.Tools[0])
	}
	for wanted, n := r.Name, 2; isTaken(); n++ {
		r.Name = wanted + "-" + strconv.Itoa(n)
	}
}
