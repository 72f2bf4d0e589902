package learn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/value"
)

// reading is one result being taken in.
type reading struct {
	*observer
	*observedCall
	// showed holds the identifiers whose objects it has, and changed says that one of those differs from before.
	showed  map[string]bool
	changed bool
	// objects are those that it has, by key and value.
	objects map[identifier]*value.Value
}

// isPlainName reports whether a key can be a field's name, and does not look like someone's data.
func isPlainName(key string) bool {
	digits := 0
	for i, r := range key {
		if i > 0 && unicode.IsDigit(r) {
			digits++
		} else if !unicode.IsLetter(r) && r != '_' && (i == 0 || r != '-') {
			return false
		}
	}
	return digits < 3 && key != "" && len(key) <= 40
}

// isMap reports whether an object's keys are data: they are no plain names, or each leads to the same kind of object.
func isMap(v *value.Value) bool {
	members := v.Members()
	if slices.ContainsFunc(members, func(member value.Value) bool { return !isPlainName(member.Key) }) {
		return true
	}
	sameKey := func(a, b value.Value) bool { return a.Key == b.Key }
	unlike := func(member value.Value) bool {
		return len(member.Members()) == 0 || !slices.EqualFunc(member.Kids, members[0].Kids, sameKey)
	}
	return len(members) > 1 && !slices.ContainsFunc(members, unlike)
}

// walk notes each identifier below v. above are the containers on the way, each followed by the member that was taken.
// It returns the keys by which v itself is something that a call names.
func (r *reading) walk(v *value.Value, above []*value.Value) (keys []string) {
	above = append(above, v)
	if v.Kind < value.Array {
		r.source(v.Text, above)
		return nil
	}
	var keysOfKids []string
	for i := range v.Kids {
		kid := &v.Kids[i]
		keysOfKids = append(keysOfKids, r.walk(kid, above)...)
		if v.Kind != value.Object {
			continue
		}
		r.source(kid.Key, above)
		if kid.Kind >= value.Array || r.trails[kid.Text] == nil || !isPlainName(kid.Key) {
			continue
		}
		if r.isOwnKey(v, kid, len(above) == 1) {
			keys = append(keys, kid.Key)
			r.sight(kid.Key, kid.Text, v, "")
		} else {
			r.observer.facts[fact{kind: mentioned, key: kid.Key}] = true
		}
	}
	// What no call picked shows what else there is.
	slices.Sort(keysOfKids)
	for _, key := range slices.Compact(keysOfKids) {
		for i := range v.Kids {
			if v.Kids[i].Get(key) != nil {
				r.exists(key, &v.Kids[i])
			}
		}
	}
	return keys
}

// source notes that a text stands at the end of a path, if it is an identifier that some call uses.
func (r *reading) source(text string, path []*value.Value) {
	t := r.trails[text]
	if t == nil || len(t.sources) == mostPaths {
		return
	}
	names := []string{r.Tool}
	for i, container := range path[:len(path)-1] {
		if container.Kind == value.Object && isMap(container) {
			names = append(names, "*")
		} else if container.Kind == value.Object {
			names = append(names, path[i+1].Key)
		}
	}
	if at, found := slices.BinarySearch(t.sources, strings.Join(names, ".")); !found {
		t.sources = slices.Insert(t.sources, at, strings.Join(names, "."))
	}
}

// isOwnKey tells an object's own identifier from that of something which it refers to.
func (r *reading) isOwnKey(object, member *value.Value, isRoot bool) bool {
	wasAskedFor := r.asksOnlyForOne() && r.ids[0] == identifier{member.Key, member.Text}
	if strings.EqualFold(member.Key, "id") || isRoot && wasAskedFor {
		return true
	}
	first := slices.IndexFunc(object.Kids, isIdentifier)
	return object.Get("id") == nil && first >= 0 && object.Kids[first].Key == member.Key
}

// asksOnlyForOne reports whether the call has one identifier, and nothing else.
func (c *observedCall) asksOnlyForOne() bool { return len(c.ids) == 1 && len(c.Arguments.Kids) == 1 }

// imply takes a result that lacks the key of what its call names: one that asks for nothing else,
// or that has the members which such a result had.
func (r *reading) imply(data *value.Value) {
	if len(data.Members()) < 2 || acknowledges(r.observedCall, data) {
		return
	}
	for _, id := range r.ids {
		before := r.trails[id.text].objects[id.field]
		fits := r.asksOnlyForOne()
		if before != nil {
			fits = haveSameKeys(before.Value, data)
		}
		if fits && r.Arguments.Get(id.field) != nil && !r.showed[id.text] {
			r.sight(id.field, id.text, data, "implied")
		}
	}
}

func (r *reading) exists(key string, object *value.Value) {
	for _, member := range object.Members() {
		if isState(&member) {
			r.observer.facts[fact{kind: exists, key: key, about: member.Key, is: member.JSON()}] = true
		}
	}
}

func haveSameKeys(a, b *value.Value) bool {
	sameKey := func(a, b value.Value) bool { return a.Key == b.Key }
	return len(a.Members()) == len(b.Members()) &&
		(slices.EqualFunc(a.Members(), b.Members(), sameKey) || slices.EqualFunc(a.SortedMembers(), b.SortedMembers(), sameKey))
}

// sight takes in an object.
func (r *reading) sight(key, id string, now *value.Value, how string) {
	facts := r.observer.facts
	facts[fact{kind: showed, tool: r.Tool, key: key, is: how}] = true
	r.showed[id] = true
	if twin := r.objects[identifier{key, id}]; twin != nil && !value.Equal(twin, now) {
		facts[fact{kind: shared, key: key}] = true
	}
	r.objects[identifier{key, id}] = now
	r.exists(key, now)

	t := r.trails[id]
	var known []value.Value
	if before := t.objects[key]; before != nil {
		r.blame(key, id, before, now)
		known = before.Kids
		t.silent = nil
	}
	t.objects[key] = &object{merged(now, known), r.Tool}
	r.noteKin(key, now)
}

// blame notes which call changed an object, if it has changed.
func (r *reading) blame(key, id string, before *object, now *value.Value) {
	facts := r.observer.facts
	isNamed := slices.ContainsFunc(r.ids, func(own identifier) bool { return own.text == id })
	differs := false
	for _, old := range before.Kids {
		fresh := now.Get(old.Key)
		if fresh == nil || value.Equal(fresh, &old) || fresh.Kind < value.Array && fresh.Text == old.Text {
			continue
		}
		differs = true
		if isNamed && isState(fresh) && !value.Equal(fresh, r.Arguments.Get(old.Key)) {
			facts[fact{kind: moved, key: key, about: old.Key}] = true
		}
	}
	switch {
	case !differs:
	case before.shownBy == r.Tool:
		// The same look-up gives another answer, so what came between did it.
		for _, tool := range r.trails[id].silent {
			facts[fact{kind: changed, tool: tool}] = true
		}
	case isNamed:
		r.changed = true
	}
}

// merged returns an object with those of the earlier members that it lacks, as far as there is room for them.
func merged(now *value.Value, earlier []value.Value) *value.Value {
	if earlier == nil && len(now.Kids) <= mostMembers {
		return now
	}
	members := slices.Clip(now.Kids[:min(len(now.Kids), mostMembers)])
	for _, old := range earlier {
		if len(members) < mostMembers && now.Get(old.Key) == nil {
			members = append(members, old)
		}
	}
	return &value.Value{Kind: value.Object, Kids: members}
}
