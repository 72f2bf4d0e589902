package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// callAssembler joins the fragments of a chat stream into calls. Ids and indexes may be missing,
// repeated or ever changing, so they only hint at which call is meant: only a name starts one.
type callAssembler struct {
	partials []*partialCall
	byKey    map[fragmentKey]*partialCall // the latest call with an id, an index, or both
}

type fragmentKey struct{ id, index string }

type partialCall struct {
	fragmentKey
	name      string
	arguments wire.Fragments
	nesting   wire.Nesting
	freeForm  bool
	source    *value.Value
	// idChanges says that a new id means nothing from this server.
	idChanges bool
	// namedAgain says that the name came again after the arguments closed, so more of them are another call's.
	namedAgain bool
}

type fragment struct {
	fragmentKey
	name, arguments string
}

func (f fragment) opensArguments() bool { return strings.HasPrefix(wire.SkipSpace(f.arguments), "{") }

func (a *callAssembler) add(entry *value.Value) {
	name, arguments, freeForm := entryParts(entry)
	f := fragment{fragmentKey{entry.Get("id").Str(), wire.ArgumentText(entry.Get("index"))}, name, arguments}
	call := a.meantBy(f)
	switch {
	case call == nil && name == "" && arguments == "" && f.id == "":
		return
	case call == nil || call.isFollowedBy(f):
		if call != nil && name == "" {
			name = call.name
		}
		call = &partialCall{fragmentKey: f.fragmentKey, name: name, freeForm: freeForm}
		a.partials = append(a.partials, call)
	case call.isRepeatedBy(f):
		return
	case name != call.name:
		call.name += name
	case call.nesting.Closed:
		call.namedAgain = true
	}
	call.idChanges = call.idChanges || call.hasOtherID(f)
	call.id = cmp.Or(call.id, f.id)
	call.arguments.Add(arguments)
	call.nesting.Feed(arguments)
	if wire.Member(entry, "extra_content", "thought_signature") != nil {
		call.source = entry
	}
	if a.byKey == nil {
		a.byKey = map[fragmentKey]*partialCall{}
	}
	a.byKey[f.fragmentKey], a.byKey[fragmentKey{id: f.id}], a.byKey[fragmentKey{index: f.index}] = call, call, call
}

// meantBy returns the call that a fragment would belong to if it started none.
func (a *callAssembler) meantBy(f fragment) *partialCall {
	if len(a.partials) == 0 {
		return nil
	}
	last := a.partials[len(a.partials)-1]
	if f.id != "" {
		if call := a.byKey[f.fragmentKey]; call != nil {
			return call
		}
		if call := a.byKey[fragmentKey{id: f.id}]; call != nil {
			return call
		}
	}
	call := a.byKey[fragmentKey{index: f.index}]
	if call == nil || f.index == "" {
		return last
	}
	if f.name == "" && f.opensArguments() && call.nesting.Closed && last.arguments.Empty() {
		return last // the index counts names only
	}
	return call
}

func (p *partialCall) hasOtherID(f fragment) bool { return f.id != "" && p.id != "" && f.id != p.id }

// isFollowedBy reports whether a fragment starts the next call.
func (p *partialCall) isFollowedBy(f fragment) bool {
	switch {
	case f.name == "":
		return p.namedAgain && f.opensArguments()
	case p.name == "" || p.isRepeatedBy(f):
		return false
	case f.name != p.name:
		restOfName := p.id != "" && f.id == "" && f.index == p.index && p.arguments.Empty() && len(p.name) < longestName
		return !restOfName
	case f.index != p.index:
		countsFragments := f.id != "" && f.id == p.id && !p.nesting.Closed && f.arguments != "" && !f.opensArguments()
		return !countsFragments
	case f.arguments == "":
		return p.hasOtherID(f) && !p.idChanges && (p.nesting.Closed || p.arguments.Empty())
	}
	return p.nesting.Closed && f.opensArguments()
}

// longestName is the most that any provider allows in a tool's name.
const longestName = 128

// isRepeatedBy reports whether a fragment sums up a call that has already come in pieces.
func (p *partialCall) isRepeatedBy(f fragment) bool {
	return p.nesting.Closed && f.id != "" && f.fragmentKey == p.fragmentKey && f.name == p.name &&
		p.arguments.SumsUpTo(f.arguments)
}

func (a *callAssembler) calls() (calls []conversation.Call) {
	for _, p := range a.partials {
		if p.name != "" || !p.arguments.Empty() {
			calls = append(calls, openai.Call(p.source, p.id, p.name, p.arguments.String(), p.freeForm))
		}
	}
	return calls
}

var fragmentKeys = strings.Fields(`index id type function custom name arguments input extra_content thought_signature
	provider_specific_fields strict`)

// isGarbled reports whether a fragment has a name or arguments where add does not look.
func isGarbled(entry value.Value) bool {
	function := entry.Get("function")
	isStray := func(member value.Value) bool {
		return !slices.Contains(fragmentKeys, member.Key) && (member.Str() != "" || len(member.Kids) > 0)
	}
	isStrayCall := func(member value.Value) bool {
		return isStray(member) && wire.Member(&member, "name", "arguments") != nil
	}
	return entry.Given() && entry.Kind != value.Object || function.Given() && function.Kind != value.Object ||
		slices.ContainsFunc(function.Members(), isStray) || slices.ContainsFunc(entry.Kids, isStrayCall) ||
		function == nil && slices.ContainsFunc(entry.Kids, isStray)
}
