package wire

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// ReplaceResults returns a request whose results say what replace gives for them, in their order.
// A link has its Tool wherever the request shows it.
func ReplaceResults(c Codec, request *value.Value, replace func(result Link) (Outcome, bool)) *value.Value {
	items := slices.Clone(request.Get(c.ItemsKey()).Items())
	tools := map[string]string{}
	changed := false
	for i := range items {
		for _, link := range c.Links(&items[i]) {
			if !link.IsResult {
				tools[link.ID] = link.Tool
				continue
			}
			link.Tool = cmp.Or(link.Tool, tools[link.ID])
			if outcome, replaced := replace(link); replaced {
				items[i] = *link.edit(&items[i], func(result *value.Value) *value.Value {
					return c.WithOutcome(result, outcome)
				})
				changed = true
			}
		}
	}
	if !changed {
		return request
	}
	return request.With(c.ItemsKey(), &value.Value{Kind: value.Array, Kids: items})
}

// edit returns the item with a change to the object that the link stands for.
func (l Link) edit(item *value.Value, change func(*value.Value) *value.Value) *value.Value {
	if l.List == "" {
		return change(item)
	}
	entries := slices.Clone(item.Get(l.List).Kids)
	if entry := &entries[l.Index]; l.Wrapper == "" {
		*entry = *change(entry)
	} else {
		*entry = *entry.With(l.Wrapper, change(entry.Get(l.Wrapper)))
	}
	return item.With(l.List, &value.Value{Kind: value.Array, Kids: entries})
}
