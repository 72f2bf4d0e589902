package contract

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

// Entity is a kind of thing that results show and calls name: any object that has its Key.
type Entity struct {
	Name, Key string
	// By is the argument that names one.
	By Field
	// From are the only tools that show it, if any are listed.
	From []string

	Spot    source.Spot
	Meaning *value.Value
}

// EntityKeys are the keys of an entity.
var EntityKeys = []string{"key", "by", "from"}

// Entity returns the entity of that name, or nil.
func (c *Contract) Entity(name string) *Entity {
	return named(c.Entities, name, func(e *Entity) string { return e.Name })
}

func (r *Reader) readEntity(entry *value.Value) {
	entity := &Entity{Name: entry.Key, Spot: r.Spot(entry), Meaning: entry}
	if r.Section(entry, "entity", EntityKeys) && r.Need(entry, "key", "entity") != nil {
		entity.Key = r.Text(entry.Get("key"))
		if entity.By = (Field{entity.Key}); entry.Get("by").Given() {
			entity.By = r.field(r.Text(entry.Get("by")), entry.Get("by")).field
		}
	}
	for _, item := range source.OneOrMore(entry.Get("from")) {
		entity.From = append(entity.From, r.Text(&item))
	}
	r.Contract.Entities = append(r.Contract.Entities, entity)
}

// entity returns the entity that a place names, or nil after reporting it.
func (r *Reader) entity(name string, at *value.Value) *Entity {
	entity, names := r.Contract.Entity(name), namesOf(r.Contract.Entities, func(e *Entity) string { return e.Name })
	if entity == nil {
		r.Fail(at, "unknown entity %q%s", name, cmp.Or(suggest.HintOrList(name, names), "; declare it under `entities`"))
	}
	return entity
}

// entityField reports a field that the result schemas show an entity not to have. Where a tool
// without one might add fields, only a near miss is reported.
func (r *Reader) entityField(entity *Entity, field Field, at *value.Value) {
	var shapes []*value.Value
	isComplete := !r.Contract.Partial && !r.Contract.Open || entity.From != nil
	for _, name := range either(entity.From, r.Contract.ToolNames()) {
		tool := r.Contract.Tool(name)
		if tool == nil || tool.Result == nil || tool.Result.Document == nil {
			isComplete = false
			continue
		}
		shapes = append(shapes, shapesWith(tool.Result.Document, entity.Key)...)
		if root := tool.Result.Document.Get("properties"); entity.From != nil && root != nil {
			shapes = append(shapes, root)
		}
	}
	for _, name := range field {
		var names []string
		var inner []*value.Value
		for _, shape := range shapes {
			names = append(names, shape.Keys()...)
			if below := cmp.Or(shape.Get(name).Get("items"), shape.Get(name)).Get("properties"); below != nil {
				inner = append(inner, below)
			}
		}
		if names != nil && name != entity.Key && !slices.Contains(names, name) && (isComplete || suggest.Slip(name, names) != "") {
			r.Fail(at, "no result schema gives %s a field %q%s", entity.Name, field.String(), suggest.HintOrList(name, slices.Compact(slices.Sorted(slices.Values(names)))))
			return
		}
		shapes = inner
	}
}

// shapesWith returns each `properties` in a schema that has the key.
func shapesWith(schema *value.Value, key string) (shapes []*value.Value) {
	if properties := schema.Get("properties"); properties.Get(key) != nil {
		shapes = append(shapes, properties)
	}
	for i := range schema.Kids {
		shapes = append(shapes, shapesWith(&schema.Kids[i], key)...)
	}
	return shapes
}

func either[T any](list, fallback []T) []T {
	if len(list) == 0 {
		return fallback
	}
	return list
}

// sighting is an object in a result that shows an entity.
type sighting struct {
	object *value.Value
	call   *Earlier
	// fields is the entity as it then stood, and sources the call that gave each. Both are made when first read.
	fields  expr.Converted
	sources []*Earlier
}

// source returns the call that gave a field, or else the one that last showed the entity.
func (s *sighting) source(field []string) *Earlier {
	if at := slices.Index(s.fields.JSON.Keys(), strings.Join(field[:min(1, len(field))], "")); at >= 0 && s.sources != nil {
		return s.sources[at]
	}
	return s.call
}

// register is all sightings of one kind of entity.
type register struct {
	byKey map[string][]*sighting
	keys  evidenceList
}

// keyText gives what an entity is known by, so that 7 and "7" are one, or "" if the value can be no key.
func keyText(v *value.Value) string {
	if v.Is(value.Number) {
		return value.CanonicalNumber(v.Text)
	}
	return v.Str()
}

func (m Moment) register(entity *Entity) *register {
	all := ofSuccesses(m, indexKey{owner: entity}, func(call *Earlier, all map[string]*register) {
		if entity.From != nil && !slices.Contains(entity.From, call.Tool) {
			return
		}
		if all[""] == nil {
			all[""] = &register{byKey: map[string][]*sighting{}}
		}
		data := call.Result.Data()
		if entity.From != nil && data.Is(value.Object) && !data.Get(entity.Key).Given() {
			data = data.With(entity.Key, cmp.Or(gather(call.Arguments, entity.By), call.Arguments.Get(entity.Key)))
		}
		all[""].take(data, entity.Key, call)
	})
	return cmp.Or(all[""], &noSightings)
}

var noSightings register

func (r *register) take(v *value.Value, key string, call *Earlier) {
	if v == nil {
		return
	}
	if name := keyText(v.Get(key)); name != "" {
		earlier := r.byKey[name]
		if r.byKey[name] = append(earlier, &sighting{object: v, call: call}); earlier == nil {
			r.keys.addNew(name, call.evidence(), call.position)
		}
	}
	for i := range v.Kids {
		if v.Kids[i].Kind >= value.Array {
			r.take(&v.Kids[i], key, call)
		}
	}
}

// recall returns an entity as it stood at the moment, or nil if it had not been seen.
func (m Moment) recall(entity *Entity, key string) *sighting {
	sightings := m.register(entity).byKey[key]
	count := sort.Search(len(sightings), func(i int) bool { return !m.knows(sightings[i].call) })
	if count == 0 {
		return nil
	}
	merged := count
	for merged > 0 && sightings[merged-1].fields.JSON == nil {
		merged--
	}
	for ; merged < count; merged++ {
		if s := sightings[merged]; merged == 0 {
			s.fields.JSON = s.object
		} else {
			s.mergeOver(sightings[merged-1])
		}
	}
	return sightings[count-1]
}

// mergeOver keeps those fields of the sighting before that this one lacks.
func (s *sighting) mergeOver(before *sighting) {
	s.fields.JSON = &value.Value{Kind: value.Object, Kids: slices.Clip(s.object.Kids)}
	s.sources = slices.Repeat([]*Earlier{s.call}, len(s.object.Kids))
	has := make(map[string]bool, len(s.object.Kids))
	for i := range s.object.Kids {
		has[s.object.Kids[i].Key] = true
	}
	for i, field := range before.fields.JSON.Kids {
		if has[field.Key] {
			continue
		}
		source := before.call
		if before.sources != nil {
			source = before.sources[i]
		}
		s.fields.JSON.Kids, s.sources = append(s.fields.JSON.Kids, field), append(s.sources, source)
	}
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
