package probe

import (
	"slices"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// step is an earlier call. It is made from the scene's own values, so that it stays relevant as those change.
// Whether it keeps a rule or breaks it is for the judge to say.
type step struct {
	tool *tool
	// shares are arguments that it has as the scene has them, beside those that its tool declares.
	shares []contract.Field
	// Its result has at gives what the scene has at source, if that is set.
	source field
	gives  contract.Field

	failed bool
	// differs are the fields of the scene for which it takes other values.
	differs []field
}

// call is a step, played.
type call struct {
	tool               string
	arguments, payload *value.Value
	failed             bool
}

func (c call) result() *conversation.Result {
	if c.failed {
		return &conversation.Result{Status: "error", Error: "failed", Payload: c.payload, Attempt: 1}
	}
	return &conversation.Result{Status: "ok", Payload: c.payload, Attempt: 1}
}

func (t *tool) history(whole scene) (history []call) {
	for _, p := range whole.story {
		s := whole
		for _, f := range p.differs {
			s = t.put(s, f, another(t.shape(f.root).At(f.path), s.get(f)), true)
		}
		c, given := call{p.tool.name, p.tool.plain(arguments), p.tool.plain(payload), p.failed}, s.roots.Get(arguments)
		for _, name := range given.Keys() {
			shared := func(path contract.Field) bool { return path[0] == name }
			if p.tool == t || slices.ContainsFunc(p.shares, shared) || slices.Contains(p.tool.shape(arguments).Names(), name) {
				c.arguments = c.arguments.With(name, given.Get(name))
			}
		}
		if p.source.root == "" {
			history = append(history, c)
		}
		for _, leaf := range shape.Distinct(flatten(s.get(p.source))) {
			if p.tool.shape(payload).At(p.gives).IsList() {
				leaf = value.NewArray(leaf)
			}
			c.payload = p.tool.shape(payload).Put(c.payload, p.gives, leaf, true)
			history = append(history, c)
		}
	}
	return history
}

// retellings returns the scenes in which a step that a rule looks at is added, left out, failed or about something else.
func (t *tool) retellings(s scene, rule *Rule) (moves []move) {
	const longest = 64
	for _, p := range rule.steps {
		concerned := func(other step) bool { return other.tool == p.tool }
		edit := func(name string, change func(*step)) {
			story := slices.Clone(s.story)
			for i := range story {
				if concerned(story[i]) {
					change(&story[i])
				}
			}
			moves = append(moves, move{name, scene{s.roots, slices.DeleteFunc(story, func(p step) bool { return p.tool == nil })}})
		}
		if slices.ContainsFunc(s.story, concerned) {
			edit("never-called", func(p *step) { p.tool = nil })
			edit("failed-before", func(p *step) { p.failed = true })
			for _, f := range rule.fields[:min(len(rule.fields), len(rule.Fields))] {
				edit("different-"+f.path.String(), func(p *step) { p.differs = append(slices.Clip(p.differs), f) })
			}
		}
		for _, literal := range append([]*value.Value{value.NewInt(1)}, rule.literals...) {
			if count := literal.IntOr(0); count > 0 && count <= longest-len(s.story) {
				moves = append(moves, move{"repeated", scene{s.roots, slices.Concat(s.story, slices.Repeat([]step{p}, count))}})
			}
		}
	}
	return moves
}

// another returns a value that differs from v, and fits the shape if one is to be had.
func another(s *shape.Shape, v *value.Value) *value.Value {
	for _, other := range slices.Concat(shape.NearMisses(v.Str()), s.Values()) {
		same := func(leaf *value.Value) bool { return value.Equal(other, leaf) }
		if other.Given() && !slices.ContainsFunc(append(flatten(v), v), same) && s.Admits(other) {
			return other
		}
	}
	return value.NewString("not " + v.Brief())
}
