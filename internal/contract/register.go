package contract

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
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
		only[""].take(data, entity.Key, call)
	})
	return cmp.Or(only[""], &emptyRegister)
}

// take notes each object in a value that has the key.
func (r *register) take(v *value.Value, key string, call *Earlier) {
	if v == nil {
		return
	}
	if name := keyText(v.Get(key)); name != "" {
		known := r.byKey[name]
		if known == nil {
			known = &record{}
			r.byKey[name] = known
			r.keys.addNew(name, call.evidence(), call.position)
		}
		known.sightings = append(known.sightings, sighting{object: v, call: call})
	}
	for i := range v.Kids {
		if v.Kids[i].Kind >= value.Array {
			r.take(&v.Kids[i], key, call)
		}
	}
}

// recall returns an entity as it stood at the moment, or nil if it had not been seen.
func (m Moment) recall(entity *Entity, key string) *standing {
	known := m.register(entity).byKey[key]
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
	hint, place := nearest(keyText(key), m.register(entity).keys.before(len(m.answered)))
	remedy := "; look it up first"
	if entity.From != nil {
		remedy = "; look it up with " + strings.Join(entity.From, " or ") + " first"
	}
	return entity.label(key) + " was not seen in any earlier result" + remedy + hint, place
}

func (e *Entity) label(key *value.Value) string {
	return e.Name + " " + value.Shorten(cmp.Or(keyText(key), key.JSON()), 80)
}
