package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/probe/shape"
)

// act is what a step does. A story's steps are played in this order.
type act int

const (
	systemSays act = iota
	userSays
	called
	shown
	asked
	repeated
	movedOn
	// These two are in the reply of the scene's own call.
	saidBeside
	calledBeside
	calledAfter
	ended
)

// actNames are what ids call the adding and the leaving out of each.
var actNames = [...][2]string{
	{"in-system-message", "no-system-message"}, {"said", "never-said"}, {"called", "never-called"}, {"seen", "never-seen"}, {"asked", "never-asked"},
	{"repeated", "never-called"}, {"after-a-message", "at-once"}, {"with-prose", "without-prose"}, {"in-parallel", "alone"}, {"followed", "not-followed"}, {"ended", "not-ended"},
}

// step is something that happens around a scene's call. It is made from the scene's own values, so that it stays
// relevant as those change. Whether it keeps a rule or breaks it is for the judge to say.
type step struct {
	act  act
	tool *tool
	// text is what is said. Without one, it is the values in the call.
	text string
	// shares are arguments that a call has as the scene has them, beside those that its tool declares.
	shares []contract.Field
	// A call's result has at gives what the scene has at source, if that is set, and shows the entity, if that is.
	source field
	gives  contract.Field
	entity *contract.Entity

	failed bool
	// differs are the fields of the scene for which it takes other values.
	differs []field
}

// happening is a step, played: a message, or a call with its result.
type happening struct {
	act                act
	tool, text         string
	arguments, payload *value.Value
	failed             bool
}

func (h happening) result() *conversation.Result {
	if h.failed {
		return &conversation.Result{Status: "error", Error: "failed", Payload: h.payload, Attempt: 1}
	}
	return &conversation.Result{Status: "ok", Payload: h.payload, Attempt: 1}
}

func (t *tool) play(whole scene) (played []happening) {
	for _, p := range slices.SortedStableFunc(slices.Values(whole.story), func(a, b step) int { return int(a.act - b.act) }) {
		s := whole
		for _, f := range p.differs {
			s = t.put(s, f, another(t.shape(f.root).At(f.path), s.get(f)), true)
		}
		switch {
		case p.tool != nil:
			played = append(played, t.playCall(p, s)...)
		case p.failed:
			played = append(played, happening{act: p.act, text: "No, do not go ahead."})
		default:
			played = append(played, happening{act: p.act, text: cmp.Or(p.text, "The details are "+strings.Join(words(s.roots.Get(arguments), s.roots.Get(payload)), ", ")+".")})
		}
	}
	return played
}

func words(values ...*value.Value) (texts []string) {
	for _, v := range slices.DeleteFunc(values, func(v *value.Value) bool { return !v.Given() }) {
		if v.Kind < value.Array {
			texts = append(texts, v.Text)
		}
		for i := range v.Kids {
			texts = append(texts, words(&v.Kids[i])...)
		}
	}
	return texts
}

func (t *tool) playCall(p step, s scene) (calls []happening) {
	given := s.roots.Get(arguments)
	c := happening{p.act, p.tool.name, "", p.tool.plain(arguments), cmp.Or(s.roots.Get(lastOf+p.tool.name), value.NewObject()), p.failed}
	for _, name := range given.Keys() {
		shared := func(path contract.Field) bool { return path[0] == name }
		if p.tool == t || slices.ContainsFunc(p.shares, shared) || slices.Contains(p.tool.shape(arguments).Names(), name) {
			c.arguments = c.arguments.With(name, given.Get(name))
		}
	}
	leaves := shape.Distinct(flatten(s.get(p.source)))
	if p.entity != nil {
		for _, member := range s.roots.Get(p.entity.Name).Members() {
			c.payload = c.payload.With(member.Key, &member)
		}
		if leaves == nil {
			leaves = []*value.Value{value.NewString(expr.AnyText)}
		}
	} else if p.source.root == "" {
		return []happening{c}
	}
	for _, leaf := range leaves {
		if result := p.tool.shape(payload); p.entity != nil {
			c.payload = c.payload.With(p.entity.Key, leaf)
		} else if result.At(p.gives).IsList() {
			c.payload = result.Put(s.roots.Get(lastOf+p.tool.name), p.gives, value.NewArray(leaf), true)
		} else {
			c.payload = result.Put(s.roots.Get(lastOf+p.tool.name), p.gives, leaf, true)
		}
		calls = append(calls, c)
	}
	return calls
}

// retellings returns the scenes in which a step that a rule looks at is added, left out, failed or about something else.
func (t *tool) retellings(s scene, rule *Rule) (moves []move) {
	const longest = 256
	for _, p := range rule.steps {
		concerned := func(other step) bool {
			return other.tool == p.tool && (other.act == p.act || p.tool != nil && max(other.act, p.act) < saidBeside)
		}
		edit := func(name string, change func(*step)) {
			story := slices.Clone(s.story)
			for i := range story {
				if concerned(story[i]) {
					change(&story[i])
				}
			}
			moves = append(moves, move{name, scene{s.roots, story}})
		}
		if slices.ContainsFunc(s.story, concerned) {
			moves = append(moves, move{actNames[p.act][1], scene{s.roots, slices.DeleteFunc(slices.Clone(s.story), concerned)}})
			if p.act == asked {
				edit("refused", func(p *step) { p.failed = true })
			} else if p.tool != nil && p.act != calledBeside {
				edit("failed-before", func(p *step) { p.failed = true })
			}
			for _, path := range slices.Concat(rule.Fields, rule.Same) {
				edit("different-"+path.String(), func(p *step) { p.differs = append(slices.Clip(p.differs), field{rule.on, path}) })
			}
		}
		for i, literal := range append([]*value.Value{value.NewInt(1)}, rule.literals...) {
			// Only calls that show nothing are worth counting.
			counts := p.act == repeated || p.act == calledBeside || p.act == called && rule.Assert != nil
			if count := literal.IntOr(0); count > 0 && count <= longest-len(s.story) && (i == 0 || counts) {
				moves = append(moves, move{actNames[p.act][0], scene{s.roots, slices.Concat(s.story, slices.Repeat([]step{p}, count))}})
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
