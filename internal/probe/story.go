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

// actNames are what ids call the adding and the leaving out of each act.
var actNames = map[contract.Act]struct{ added, leftOut string }{
	contract.SystemSays:   {"in-system-message", "no-system-message"},
	contract.UserSays:     {"said", "never-said"},
	contract.Called:       {"called", "never-called"},
	contract.Shown:        {"seen", "never-seen"},
	contract.Asked:        {"asked", "never-asked"},
	contract.Repeated:     {"repeated", "never-called"},
	contract.MovedOn:      {"after-a-message", "at-once"},
	contract.SaidBeside:   {"with-prose", "without-prose"},
	contract.CalledBeside: {"in-parallel", "alone"},
	contract.CalledAfter:  {"followed", "not-followed"},
	contract.Ended:        {"ended", "not-ended"},
}

// circumstance is something that happens around a scene's call. It is made from the scene's own values, so that it
// stays relevant as those change. Whether it keeps a rule or breaks it is for the judge to say.
type circumstance struct {
	act  contract.Act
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

// happening is a circumstance, played: a message, or a call with its result.
type happening struct {
	act                contract.Act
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
	byAct := func(a, b circumstance) int { return cmp.Compare(a.act, b.act) }
	for _, c := range slices.SortedStableFunc(slices.Values(whole.story), byAct) {
		s := whole
		for _, f := range c.differs {
			s = t.put(s, f, another(t.shape(f.root).At(f.path), s.get(f)), true)
		}
		if c.tool != nil {
			played = append(played, t.playCall(c, s)...)
		} else {
			played = append(played, happening{act: c.act, text: c.wordsIn(s)})
		}
	}
	return played
}

// wordsIn returns what is said in a circumstance that is no call.
func (c circumstance) wordsIn(s scene) string {
	switch {
	case c.failed:
		return "No, do not go ahead."
	case c.text != "":
		return c.text
	}
	return "The details are " + strings.Join(words(s.roots.Get(arguments), s.roots.Get(payload)), ", ") + "."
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

// playCall returns one call, or one for each of the values that the circumstance is a source of.
func (t *tool) playCall(c circumstance, s scene) (calls []happening) {
	last := s.roots.Get(lastOf + c.tool.name)
	call := happening{
		act:       c.act,
		tool:      c.tool.name,
		arguments: t.argumentsIn(c, s),
		payload:   cmp.Or(last, value.NewObject()),
		failed:    c.failed,
	}
	leaves := shape.Distinct(flatten(s.get(c.source)))
	switch {
	case c.entity != nil:
		return showing(call, c.entity, s.roots.Get(c.entity.Name), leaves)
	case c.source.root == "":
		return []happening{call}
	}
	result := c.tool.shape(payload)
	for _, leaf := range leaves {
		if result.At(c.gives).IsList() {
			leaf = value.NewArray(leaf)
		}
		call.payload = result.Put(last, c.gives, leaf, true)
		calls = append(calls, call)
	}
	return calls
}

// argumentsIn returns the arguments of a circumstance's call, which are the scene's wherever they can be.
func (t *tool) argumentsIn(c circumstance, s scene) *value.Value {
	given := s.roots.Get(arguments)
	made := c.tool.plain(arguments)
	for _, name := range given.Keys() {
		isShared := slices.ContainsFunc(c.shares, func(path contract.Field) bool { return path[0] == name })
		if c.tool == t || isShared || slices.Contains(c.tool.shape(arguments).Names(), name) {
			made = made.With(name, given.Get(name))
		}
	}
	return made
}

// showing returns the call once for each key, with a result that shows an entity of that key with those fields.
func showing(call happening, entity *contract.Entity, fields *value.Value, keys []*value.Value) (calls []happening) {
	for _, member := range fields.Members() {
		call.payload = call.payload.With(member.Key, &member)
	}
	if keys == nil {
		keys = []*value.Value{value.NewString(expr.AnyText)}
	}
	for _, key := range keys {
		call.payload = call.payload.With(entity.Key, key)
		calls = append(calls, call)
	}
	return calls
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
