package probe

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// twist is one departure from the history or intent that a rule asks for.
type twist struct {
	rule *Rule
	how  string
	// index picks the rule's field, for `different`.
	index int
}

// The ways of twisting.
const (
	never     = "never-called"
	failed    = "failed-before"
	different = "different"
	repeated  = "repeated"
)

func twistsOf(rule *Rule) (twists []twist) {
	switch rule.Kind {
	case "after", "from":
		twists = []twist{{rule: rule, how: never}, {rule: rule, how: failed}}
	case "unique":
		twists = []twist{{rule: rule, how: repeated}, {rule: rule, how: failed}}
	case "intent":
	default:
		return nil
	}
	for i := range rule.Fields {
		twists = append(twists, twist{rule, different, i})
	}
	return twists
}

func (w twist) String() string {
	if w.how == different {
		return w.how + "-" + w.rule.Fields[w.index].String()
	}
	return w.how
}

// earlier is a call in a history.
type earlier struct {
	tool   string
	roots  [2]*value.Value
	failed bool
}

func historyValue(history []earlier) *value.Value {
	return value.Map(history, func(e earlier) *value.Value {
		result := value.NewObject("status", "ok", "payload", e.roots[payload])
		if e.failed {
			result = result.With("status", value.NewString("error")).With("error", value.NewString("failed"))
		}
		return value.NewObject("tool", e.tool, "arguments", e.roots[arguments], "result", result)
	})
}

// plainCall returns a successful call that shares with the given arguments those that it declares.
func (t *tool) plainCall(given *value.Value) earlier {
	e := earlier{tool: t.name}
	for on := range e.roots {
		if t.plain[on] == nil {
			t.plain[on] = cmp.Or(t.plainest(side(on)), value.NewObject())
		}
		e.roots[on] = t.plain[on]
	}
	for _, name := range t.root(arguments).Names() {
		if shared := given.Get(name); shared != nil {
			e.roots[arguments] = e.roots[arguments].With(name, shared)
		}
	}
	return e
}

func (t *tool) history(s scene) (history []earlier) {
	args := s.roots[arguments]
	for _, rule := range t.rules {
		switch {
		case rule.Kind == "after":
			e := t.peers[rule.After].plainCall(args)
			for _, path := range rule.Fields {
				e.roots[arguments] = e.roots[arguments].With(path[0], args.Get(path[0]))
			}
			history = append(history, e)
		case rule.Kind == "from" && s.roots[rule.side] != nil:
			for i, target := range rule.Targets {
				for _, leaf := range shape.Distinct(flatten(collect(s.roots[rule.side], rule.Fields[i]))) {
					if s.twist == (twist{rule, different, i}) {
						leaf = another(t.peers[target.Tool].root(payload).At(target.Field), leaf)
					}
					history = append(history, t.peers[target.Tool].giving(args, target.Field, leaf))
				}
			}
		}
	}
	for _, name := range s.extra {
		history = append(history, t.peers[name].plainCall(args))
	}
	return t.twisted(history, s)
}

// giving returns a call whose result has a value at a field.
func (t *tool) giving(args *value.Value, path contract.Field, leaf *value.Value) earlier {
	e := t.plainCall(args)
	if t.root(payload).At(path).IsList() {
		leaf = value.NewArray(leaf)
	}
	e.roots[payload] = t.root(payload).Put(e.roots[payload], path, leaf, true)
	return e
}

func (t *tool) twisted(history []earlier, s scene) []earlier {
	w := s.twist
	if w.rule == nil || w.rule.Kind == "intent" {
		return history
	}
	if w.rule.Kind == "unique" {
		return append(history, t.repeat(s))
	}
	concerned := func(e earlier) bool {
		return e.tool == w.rule.After || slices.ContainsFunc(w.rule.Targets, func(target contract.Target) bool { return target.Tool == e.tool })
	}
	if w.how == never {
		history = slices.DeleteFunc(history, concerned)
	}
	for i := range history {
		if e := &history[i]; concerned(*e) && w.how == failed {
			e.failed = true
		} else if concerned(*e) && w.rule.Kind == "after" {
			e.roots[arguments] = t.peers[e.tool].changed(e.roots[arguments], w.rule.Fields[w.index])
		}
	}
	if len(history) == 0 {
		return nil
	}
	return history
}

// repeat returns this same call, made earlier, but unlike it in what other `unique` rules compare.
func (t *tool) repeat(s scene) earlier {
	w, e := s.twist, t.plainCall(nil)
	e.roots[arguments], e.failed = s.roots[arguments], w.how == failed
	changed := []contract.Field{}
	if w.how == different {
		changed = append(changed, w.rule.Fields[w.index])
	}
	for _, other := range t.rules {
		for _, path := range other.Fields {
			same := func(own contract.Field) bool { return slices.Equal(own, path) }
			if other.Kind == "unique" && !slices.ContainsFunc(w.rule.Fields, same) && !slices.ContainsFunc(changed, same) {
				changed = append(changed, path)
			}
		}
	}
	for _, path := range changed {
		e.roots[arguments] = t.changed(e.roots[arguments], path)
	}
	return e
}

// intent returns what the case meant, or nil if no rule asks.
func (t *tool) intent(s scene) (intent *value.Value) {
	for _, rule := range t.rules {
		if rule.Reads("intent") {
			intent = cmp.Or(intent, s.roots[arguments])
		}
		for _, path := range rule.Fields {
			if rule.Kind == "intent" && collect(intent, path) == nil {
				intent = t.root(arguments).Put(intent, path, value.NewNull(), true) // it was meant to be left out
			}
		}
	}
	if w := s.twist; w.rule != nil && w.rule.Kind == "intent" {
		return t.changed(intent, w.rule.Fields[w.index])
	}
	return intent
}

// changed returns the arguments with another value at a field.
func (t *tool) changed(args *value.Value, path contract.Field) *value.Value {
	return t.root(arguments).Put(args, path, another(t.root(arguments).At(path), collect(args, path)), true)
}

// another returns a value that differs from v, and fits the shape if one is to be had.
func another(s shape.Shape, v *value.Value) *value.Value {
	for _, other := range slices.Concat(shape.NearMisses(v.Str()), s.Values()) {
		if other.Given() && !alike(other, v) && !slices.ContainsFunc(flatten(v), func(leaf *value.Value) bool { return alike(other, leaf) }) && s.Admits(other) {
			return other
		}
	}
	return value.NewString("not " + v.Brief())
}
