package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// offerEdit names the tools that a request has gained or lost, or is "".
func offerEdit(then, now wire.Exchange) string {
	var edits []string
	note := func(has, lacks wire.Exchange, verb string) {
		others := lacks.Codec.Offered(lacks.Request)
		for _, tool := range has.Codec.Offered(has.Request) {
			if !slices.ContainsFunc(others, func(other conversation.Tool) bool { return other.Name == tool.Name }) {
				edits = append(edits, "the tool "+tool.Name+" was "+verb)
			}
		}
	}
	note(now, then, "added")
	note(then, now, "removed")
	slices.Sort(edits)
	return strings.Join(edits, ", and ")
}

// byName turns each list of named tools into a mapping, so that one more shifts no other in a diff.
func byName(v *value.Value) *value.Value {
	if v == nil || len(v.Kids) == 0 {
		return v
	}
	named := &value.Value{Kind: v.Kind, Kids: slices.Clone(v.Kids)}
	keyed := value.NewObject()
	for i, kid := range v.Kids {
		name := cmp.Or(kid.Get("name").Str(), kid.Get("function").Get("name").Str())
		if v.Kind == value.Array && name != "" {
			keyed = keyed.With(name, &kid)
		} else {
			named.Kids[i] = byName(&kid).Named(kid.Key)
		}
	}
	if len(keyed.Kids) == len(v.Kids) {
		return keyed
	}
	return named
}
