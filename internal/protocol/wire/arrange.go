package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// unseenKeys are the members of a request that no model reads.
var unseenKeys = []string{
	"user", "user_id", "safety_identifier", "metadata", "labels", "client_metadata", "request_id", "requestId", "session_id", "trace_id",
	"prompt_cache_key", "prompt_cache_retention", "cache_salt", "cache_control", "keep_alive",
}

// Bare returns a request without what no model reads, and with its tools and each `required` in one order.
func Bare(request *value.Value) *value.Value {
	request = request.Without(unseenKeys...)
	for i, part := range request.Kids {
		request.Kids[i] = sortedLists(withoutCacheMarks(&part, 2).Named(part.Key))
	}
	return request
}

// withoutCacheMarks looks no deeper than blocks go, since below them a key of that name is the user's own.
func withoutCacheMarks(v *value.Value, depth int) *value.Value {
	switch {
	case depth == 0:
	case v.Is(value.Array):
		return value.Map(v.Kids, func(kid value.Value) *value.Value { return withoutCacheMarks(&kid, depth) })
	case v.Get("content").Is(value.Array):
		return v.Without("cache_control").With("content", withoutCacheMarks(v.Get("content"), depth-1))
	case v.Is(value.Object):
		return v.Without("cache_control")
	}
	return v
}

func sortedLists(v value.Value) value.Value {
	v.Kids = slices.Clone(v.Kids)
	for i, kid := range v.Kids {
		v.Kids[i] = sortedLists(kid)
	}
	if v.Kind == value.Array && slices.Contains([]string{"required", "tools", "functionDeclarations", "function_declarations"}, v.Key) {
		name := func(v *value.Value) string {
			return v.Str() + cmp.Or(member(v, "function", "custom"), v).Get("name").Str()
		}
		slices.SortFunc(v.Kids, func(a, b value.Value) int {
			if order := strings.Compare(name(&a), name(&b)); order != 0 {
				return order
			}
			return strings.Compare(a.Canonical(), b.Canonical())
		})
	}
	return v
}

// Arranger takes out of a conversation's items what differs between two runs of one program: calls are numbered in the
// place of their ids, and the results of parallel calls stand in the order of those. The zero value is ready.
type Arranger struct {
	// items are kept by their text, since every request repeats the earlier ones.
	items map[string]*arrangedItem
}

type arrangedItem struct {
	links []link
	// forms are kept by the labels of the links.
	forms map[string]*value.Value
}

// link is a call or a result within an item.
type link struct {
	isResult bool
	id, tool string
	// list and index place it in the item, unless it is the item itself. wrapper is the member that then holds it, if any.
	list, wrapper, idKey string
	index                int
}

func linksOf(item *value.Value) (links []link) {
	add := func(holder *value.Value, l link) {
		switch kind := holder.Get("type").Str(); {
		case holder.Get("role").Str() == "tool":
			l.isResult, l.idKey = true, "tool_call_id"
		case kind == "tool_result":
			l.isResult, l.idKey = true, "tool_use_id"
		case holder.Get("call_id") != nil:
			l.isResult, l.idKey = !strings.HasSuffix(kind, "_call"), "call_id"
		case kind == "tool_use", kind == "function_call", l.list == "tool_calls":
			l.idKey = "id"
		default:
			wrapped := member(holder, "functionCall", "function_call", "functionResponse", "function_response")
			if wrapped == nil || l.list != "parts" {
				return
			}
			holder, l.wrapper, l.idKey, l.isResult = wrapped, wrapped.Key, "id", strings.HasSuffix(wrapped.Key, "esponse")
		}
		l.id, l.tool = holder.Get(l.idKey).Str(), cmp.Or(member(holder, "name", "tool_name"), holder.Get("function").Get("name")).Str()
		links = append(links, l)
	}
	add(item, link{})
	for _, list := range []string{"tool_calls", "content", "parts"} {
		for i, part := range item.Get(list).Items() {
			add(&part, link{list: list, index: i})
		}
	}
	return links
}

// Arrange returns the items, and the id that each label stands for. An item that is arranged as before is the same pointer.
func (a *Arranger) Arrange(items []value.Value) (arranged []*value.Value, ids map[string]string) {
	if a.items == nil {
		a.items = map[string]*arrangedItem{}
	}
	n := numbering{ids: map[string]string{}, labels: map[string]string{}, unanswered: map[string][]string{}}
	ranks, firstResult := map[*value.Value]string{}, 0
	sortResults := func() {
		slices.SortStableFunc(arranged[firstResult:], func(a, b *value.Value) int { return strings.Compare(ranks[a], ranks[b]) })
	}
	for i := range items {
		text := items[i].Text
		if items[i].Kind != value.Object || text == "" {
			text = items[i].JSON()
		}
		item := a.items[text]
		if item == nil {
			item = &arrangedItem{linksOf(&items[i]), map[string]*value.Value{}}
			a.items[text] = item
		}
		labels := n.label(item.links)
		key := strings.Join(labels, "\n")
		if item.forms[key] == nil {
			item.forms[key] = relabelled(&items[i], item.links, labels)
		}
		if len(item.links) > 0 && item.links[0].isResult && item.links[0].list == "" {
			ranks[item.forms[key]] = labels[0]
		} else {
			sortResults()
			firstResult = i + 1
		}
		arranged = append(arranged, item.forms[key])
	}
	sortResults()
	return arranged, n.ids
}

type numbering struct {
	ids, labels map[string]string
	// unanswered are the labels of the latest calls, by tool, for results that carry no id.
	unanswered map[string][]string
	answering  bool
}

// label names each link. A result whose call is not in the request keeps its id, which the server must then have made.
func (n *numbering) label(links []link) (labels []string) {
	for _, l := range links {
		label := cmp.Or(n.labels[l.id], l.id)
		if !l.isResult {
			if n.answering {
				clear(n.unanswered)
			}
			label = fmt.Sprintf("call %04d", len(n.ids)+1)
			n.ids[label], n.labels[l.id], n.unanswered[l.tool] = l.id, label, append(n.unanswered[l.tool], label)
		} else if waiting := n.unanswered[l.tool]; l.id == "" && len(waiting) > 0 {
			label, n.unanswered[l.tool] = waiting[0], waiting[1:]
		}
		labels, n.answering = append(labels, label), l.isResult
	}
	return labels
}

func relabelled(item *value.Value, links []link, labels []string) *value.Value {
	item = new(*withoutCacheMarks(item, 2))
	if item.Get("role") != nil || item.Get("call_id") != nil {
		item = item.Without("id") // the item's own, which some clients make up
	}
	lists := map[string][]value.Value{}
	var results []int
	for i, l := range links {
		holder := item
		if l.list != "" {
			if lists[l.list] == nil {
				lists[l.list] = slices.Clone(item.Get(l.list).Kids)
			}
			if holder = &lists[l.list][l.index]; l.isResult {
				results = append(results, i)
			}
		}
		if label := value.NewString(labels[i]); l.id != "" && l.wrapper != "" {
			*holder = *holder.With(l.wrapper, holder.Get(l.wrapper).With(l.idKey, label))
		} else if l.id != "" {
			*holder = *holder.With(l.idKey, label)
		}
	}
	var inOrder []value.Value
	for _, i := range slices.SortedStableFunc(slices.Values(results), func(a, b int) int { return strings.Compare(labels[a], labels[b]) }) {
		inOrder = append(inOrder, lists[links[i].list][links[i].index])
	}
	for at, i := range results {
		lists[links[i].list][links[i].index] = inOrder[at]
	}
	for key, parts := range lists {
		item = item.With(key, &value.Value{Kind: value.Array, Kids: parts})
	}
	return item
}
