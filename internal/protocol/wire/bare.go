package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// tracingKeys are members that gateways and tracers add to a request in any protocol.
var tracingKeys = []string{
	"metadata",
	"client_metadata",
	"request_id",
	"requestId",
	"session_id",
	"trace_id",
	"user_id",
}

// Stripper takes out of requests what no model reads.
type Stripper struct {
	unseen, marks, unordered []string
}

// Stripper returns one that knows the keys of all the protocols, since gateways take one's keys in another.
func (c Codecs) Stripper() *Stripper {
	marks := c.Gather(func(t *Traits) []string { return t.MarkKeys })
	unseen := c.Gather(func(t *Traits) []string { return t.UnseenKeys })
	unordered := c.Gather(func(t *Traits) []string { return t.UnorderedKeys })
	return &Stripper{
		unseen:    slices.Concat(tracingKeys, marks, unseen),
		marks:     marks,
		unordered: append(unordered, "required", "tools"),
	}
}

// Bare returns a request without what no model reads, and with its tools and each `required` in one order.
func (s *Stripper) Bare(request *value.Value) *value.Value {
	request = request.Without(s.unseen...)
	for i, part := range request.Kids {
		request.Kids[i] = s.sortedLists(s.withoutMarks(&part, blockDepth).Named(part.Key))
	}
	return request
}

// blockDepth is how deep blocks go. Below them, a key with the name of a mark is the user's own.
const blockDepth = 2

func (s *Stripper) withoutMarks(v *value.Value, depth int) *value.Value {
	switch {
	case depth == 0:
	case v.Is(value.Array):
		return value.Map(v.Kids, func(kid value.Value) *value.Value { return s.withoutMarks(&kid, depth) })
	case v.Get("content").Is(value.Array):
		return v.Without(s.marks...).With("content", s.withoutMarks(v.Get("content"), depth-1))
	case v.Is(value.Object):
		return v.Without(s.marks...)
	}
	return v
}

func (s *Stripper) sortedLists(v value.Value) value.Value {
	v.Kids = slices.Clone(v.Kids)
	for i, kid := range v.Kids {
		v.Kids[i] = s.sortedLists(kid)
	}
	if v.Kind == value.Array && slices.Contains(s.unordered, v.Key) {
		slices.SortFunc(v.Kids, func(a, b value.Value) int {
			if order := strings.Compare(nameIn(&a), nameIn(&b)); order != 0 {
				return order
			}
			return strings.Compare(a.Canonical(), b.Canonical())
		})
	}
	return v
}

// nameIn returns a string itself, or the name in a tool's declaration, which may be wrapped.
func nameIn(entry *value.Value) string {
	name := cmp.Or(entry.Str(), entry.Get("name").Str())
	if name != "" {
		return name
	}
	for _, wrapped := range entry.Members() {
		name = max(name, wrapped.Get("name").Str()) // the order of members must not count
	}
	return name
}
