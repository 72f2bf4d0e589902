package contract

import (
	"sort"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

// record is all sightings of one entity. A later one replaces the fields that it has. They are never merged, since
// a copy of all fields at each sighting would grow with the square of a conversation.
type record struct {
	sightings []sighting
	// versions has, by field, where each of the first indexed sightings shows it. It is made when first needed.
	versions map[string][]version
	indexed  int
}

// sighting is an object in a result that shows an entity.
type sighting struct {
	object *value.Value
	call   *Earlier
	// converted are its members for asserts, once one has read any.
	converted []expr.Converted
}

// version is a member of a sighting, by their indexes.
type version struct{ sighting, member int }

func (r *record) versionsByField() map[string][]version {
	if r.versions == nil {
		r.versions = map[string][]version{}
	}
	for ; r.indexed < len(r.sightings); r.indexed++ {
		members := r.sightings[r.indexed].object.Kids
		for i := range members {
			name := members[i].Key
			r.versions[name] = append(r.versions[name], version{r.indexed, i})
		}
	}
	return r.versions
}

// standing is an entity as it stood after count sightings. For an assert, it is a map of the fields that are not null.
type standing struct {
	*record
	count int
}

// find returns the sighting that last showed a field and the index of that member, or nil if none did.
func (s *standing) find(name string) (*sighting, int) {
	// The latest nearly always has it, and a small one is quicker to search than to index.
	const searched = 32
	latest := &s.sightings[s.count-1]
	if members := latest.object.Kids; len(members) <= searched {
		for i := len(members) - 1; i >= 0; i-- {
			if members[i].Key == name {
				return latest, i
			}
		}
	}
	versions := s.versionsByField()[name]
	known := sort.Search(len(versions), func(i int) bool { return versions[i].sighting >= s.count })
	if known == 0 {
		return nil, 0
	}
	last := versions[known-1]
	return &s.sightings[last.sighting], last.member
}

// field returns the value of a field, or nil.
func (s *standing) field(name string) *value.Value {
	shown, member := s.find(name)
	if shown == nil {
		return nil
	}
	return &shown.object.Kids[member]
}

// source returns the call that gave a field, or else the one that last showed the entity.
func (s *standing) source(field Field) *Earlier {
	if len(field) > 0 {
		if shown, _ := s.find(field[0]); shown != nil {
			return shown.call
		}
	}
	return s.sightings[s.count-1].call
}

func (s *standing) Member(name string) expr.Value {
	shown, member := s.find(name)
	if shown == nil || !shown.object.Kids[member].Given() {
		return nil
	}
	if shown.converted == nil {
		shown.converted = make([]expr.Converted, len(shown.object.Kids))
	}
	shown.converted[member].JSON = &shown.object.Kids[member]
	return shown.converted[member].Value()
}

func (s *standing) Keys() (names []string) {
	for name := range s.versionsByField() {
		if s.field(name).Given() {
			names = append(names, name)
		}
	}
	return names
}
