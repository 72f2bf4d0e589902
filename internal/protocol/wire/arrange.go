package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Link is a call or a result within an item.
type Link struct {
	IsResult bool
	// ID and Tool are "" where the item has none. IDKey names the member for the ID.
	ID, IDKey, Tool string
	// List and Index place it in the item, unless it is the item itself.
	List  string
	Index int
	// Wrapper is the member of that entry which holds it, if any.
	Wrapper string
}

// LinkIn returns the link of an object that has its id under that key.
func LinkIn(holder *value.Value, idKey string, isResult bool) Link {
	return Link{IsResult: isResult, ID: holder.Get(idKey).Str(), IDKey: idKey, Tool: holder.Get("name").Str()}
}

// At returns the link as that of an entry in one of the item's lists.
func (l Link) At(list string, index int) Link {
	l.List = list
	l.Index = index
	return l
}

// Arranger takes out of a conversation's items what differs between two runs of one program: calls are
// numbered in the place of their ids, and the results of parallel calls stand in the order of those.
type Arranger struct {
	stripper *Stripper
	// items are kept by their text, since every request repeats the earlier ones.
	items map[Codec]map[string]*arrangedItem
}

// NewArranger returns one that also takes out the marks that the stripper knows.
func NewArranger(s *Stripper) *Arranger {
	return &Arranger{stripper: s, items: map[Codec]map[string]*arrangedItem{}}
}

type arrangedItem struct {
	links []Link
	// forms are kept by the labels of the links.
	forms map[string]*value.Value
}

// Arrange returns the items, and the id that each label stands for. An item that is arranged as before
// is the same pointer.
func (a *Arranger) Arrange(c Codec, items []value.Value) (arranged []*value.Value, ids map[string]string) {
	if a.items[c] == nil {
		a.items[c] = map[string]*arrangedItem{}
	}
	known := a.items[c]
	n := numbering{ids: map[string]string{}, labels: map[string]string{}, unanswered: map[string][]string{}}
	ranks := map[*value.Value]string{}
	byRank := func(a, b *value.Value) int { return strings.Compare(ranks[a], ranks[b]) }
	firstResult := 0
	for i := range items {
		item := recall(known, c, &items[i])
		labels := n.label(item.links)
		key := strings.Join(labels, "\n")
		if item.forms[key] == nil {
			item.forms[key] = relabelled(a.stripper.withoutMarks(&items[i], blockDepth), item.links, labels)
		}
		if len(item.links) > 0 && item.links[0].IsResult && item.links[0].List == "" {
			ranks[item.forms[key]] = labels[0]
		} else {
			slices.SortStableFunc(arranged[firstResult:], byRank)
			firstResult = i + 1
		}
		arranged = append(arranged, item.forms[key])
	}
	slices.SortStableFunc(arranged[firstResult:], byRank)
	return arranged, n.ids
}

func recall(known map[string]*arrangedItem, c Codec, item *value.Value) *arrangedItem {
	text := item.Text
	if item.Kind != value.Object || text == "" {
		text = item.JSON()
	}
	arranged := known[text]
	if arranged == nil {
		arranged = &arrangedItem{links: c.Links(item), forms: map[string]*value.Value{}}
		known[text] = arranged
	}
	return arranged
}

type numbering struct {
	ids, labels map[string]string
	// unanswered are the labels of the latest calls, by tool, for results that carry no id.
	unanswered map[string][]string
	answering  bool
}

// label names each link. A result whose call is not in the request keeps its id, which the server must then have made.
func (n *numbering) label(links []Link) (labels []string) {
	for _, l := range links {
		label := cmp.Or(n.labels[l.ID], l.ID)
		if !l.IsResult {
			if n.answering {
				clear(n.unanswered)
			}
			label = fmt.Sprintf("call %04d", len(n.ids)+1)
			n.ids[label] = l.ID
			n.labels[l.ID] = label
			n.unanswered[l.Tool] = append(n.unanswered[l.Tool], label)
		} else if waiting := n.unanswered[l.Tool]; l.ID == "" && len(waiting) > 0 {
			label, n.unanswered[l.Tool] = waiting[0], waiting[1:]
		}
		labels = append(labels, label)
		n.answering = l.IsResult
	}
	return labels
}

func relabelled(original *value.Value, links []Link, labels []string) *value.Value {
	item := new(*original)
	if item.Get("role") != nil || len(links) > 0 && links[0].List == "" && links[0].IDKey != "id" {
		item = item.Without("id") // the item's own, which some clients make up
	}
	lists := map[string][]value.Value{}
	for i, l := range links {
		holder := item
		if l.List != "" {
			if lists[l.List] == nil {
				lists[l.List] = slices.Clone(item.Get(l.List).Kids)
			}
			holder = &lists[l.List][l.Index]
		}
		if label := value.NewString(labels[i]); l.ID != "" && l.Wrapper != "" {
			*holder = *holder.With(l.Wrapper, holder.Get(l.Wrapper).With(l.IDKey, label))
		} else if l.ID != "" {
			*holder = *holder.With(l.IDKey, label)
		}
	}
	sortResults(lists, links, labels)
	for key, parts := range lists {
		item = item.With(key, &value.Value{Kind: value.Array, Kids: parts})
	}
	return item
}

// sortResults puts the results in an item's lists in the order of their labels, and leaves the rest in place.
func sortResults(lists map[string][]value.Value, links []Link, labels []string) {
	var results []int
	for i, l := range links {
		if l.IsResult && l.List != "" {
			results = append(results, i)
		}
	}
	byLabel := func(a, b int) int { return strings.Compare(labels[a], labels[b]) }
	var inOrder []value.Value
	for _, i := range slices.SortedStableFunc(slices.Values(results), byLabel) {
		inOrder = append(inOrder, lists[links[i].List][links[i].Index])
	}
	for at, i := range results {
		lists[links[i].List][links[i].Index] = inOrder[at]
	}
}
