package contract

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/words"
)

// register is all that results have shown of one kind of entity.
type register struct {
	byKey map[string]*record
	keys  evidenceList
}

var emptyRegister register

// keyText gives what an entity is known by, so that 7 and "7" are one, or "" if the value can be no key.
func keyText(v *value.Value) string {
	if v.Is(value.Number) {
		return value.CanonicalNumber(v.Text)
	}
	return v.Str()
}

func (m Moment) register(entity *Entity) *register {
	only := ofSuccesses(m, indexKey{owner: entity}, func(call *Earlier, only map[string]*register) {
		if entity.From != nil && !slices.Contains(entity.From, call.Tool) {
			return
		}
		if only[""] == nil {
			only[""] = &register{byKey: map[string]*record{}}
		}
		data := call.Result.Data()
		if entity.From != nil && data.Is(value.Object) && !data.Get(entity.Key).Given() {
			data = data.With(entity.Key, cmp.Or(gather(call.Arguments, entity.By), call.Arguments.Get(entity.Key)))
		}
		only[""].take(data, entity.Key, call, within{name: call.Tool})
	})
	return cmp.Or(only[""], &emptyRegister)
}

// within is where a value stands: under a key or a tool's name, and perhaps inside an entity of the kind.
type within struct {
	name   string
	entity *value.Value
}

// take notes each object in a value that has the key.
func (r *register) take(v *value.Value, key string, call *Earlier, at within) {
	if v == nil {
		return
	}
	if name := keyText(v.Get(key)); name != "" {
		id := words.Key(name)
		known := r.byKey[id]
		if known == nil {
			known = &record{}
			r.byKey[id] = known
			r.keys.addNew(name, call.evidence(), call.position)
		}
		if !at.onlyRefers(v, key) {
			known.sightings = append(known.sightings, sighting{object: v, call: call})
			at.entity = v
		} else if known.sightings == nil {
			known.sightings = []sighting{{object: value.NewObject(key, v.Get(key)), call: call}}
		}
	}
	for i := range v.Kids {
		if kid := &v.Kids[i]; kid.Kind >= value.Array {
			r.take(kid, key, call, within{cmp.Or(kid.Key, at.name), at.entity})
		}
	}
}

// onlyRefers reports whether an object that has an entity's key is a row of another kind, with an id of its own.
func (at within) onlyRefers(object *value.Value, key string) bool {
	isInOwner := value.Equal(at.entity.Get(key), object.Get(key))
	for i := range object.Kids {
		member := &object.Kids[i]
		if member.Key == key || member.Kind >= value.Array || !member.Given() || !namesIdentifier(member.Key) {
			continue
		}
		isBare := strings.EqualFold(member.Key, "id") && !value.Equal(member, object.Get(key))
		if isInOwner && at.entity.Get(member.Key) == nil || isInOwner && isBare ||
			isBare && at.rank(key) < 0 && strings.HasSuffix(at.name, "s") ||
			at.isMoreAbout(member.Key, key) {
			return true
		}
	}
	return false
}

// isMoreAbout reports whether the name of the place is about the thing that an id's field names, and less about the
// entity.
func (at within) isMoreAbout(field, key string) bool {
	rank := at.rank(field)
	return rank >= 0 && len(naming.Words(key)) > 1 && rank > at.rank(key)
}

// rank is where the name of the place has the thing that an id's field names, or -1. What it is about comes last.
func (at within) rank(field string) int {
	thing := naming.Words(field)
	if len(thing) < 2 || !strings.Contains(strings.ToLower(at.name), thing[len(thing)-2]) {
		return -1
	}
	names := naming.Words(at.name)
	if cut := slices.IndexFunc(names, func(word string) bool {
		return word == "by" || word == "for" || word == "of"
	}); cut > 0 {
		names = names[:cut]
	}
	return slices.IndexFunc(names, func(word string) bool {
		return strings.TrimSuffix(word, "s") == thing[len(thing)-2]
	})
}

// recall returns an entity as it stood at the moment, or nil if it had not been seen.
func (m Moment) recall(entity *Entity, key string) *standing {
	known := m.register(entity).byKey[words.Key(key)]
	if known == nil {
		return nil
	}
	count := sort.Search(len(known.sightings), func(i int) bool { return !m.knows(known.sightings[i].call) })
	if count == 0 {
		return nil
	}
	return &standing{known, count}
}

// unseen words that no result has shown the entity of that key.
func (m Moment) unseen(entity *Entity, key *value.Value) (string, evidence) {
	hint, place := nearest(keyText(key), m.register(entity).keys.before(m.answered))
	remedy := "; look it up first"
	if entity.From != nil {
		remedy = "; look it up with " + strings.Join(entity.From, " or ") + " first"
	}
	return entity.label(key) + " was not seen in any earlier result" + remedy + hint, place
}

func (e *Entity) label(key *value.Value) string {
	return e.Name + " " + value.Shorten(cmp.Or(keyText(key), key.JSON()), 80)
}
