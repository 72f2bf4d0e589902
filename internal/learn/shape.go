package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// shape is what the values in one place have had in common. It keeps no value: sets, formats and
// ranges that are learnt from a sample refuse too many sound calls.
type shape struct {
	// kinds counts the values of each JSON type.
	kinds   [value.Object + 1]int
	members map[string]*shape
	items   *shape
	// isMap marks objects whose keys are data.
	isMap bool
}

func (s *shape) add(v *value.Value) {
	s.kinds[v.Kind]++
	for i := range v.Items() {
		if s.items == nil {
			s.items = &shape{}
		}
		s.items.add(&v.Kids[i])
	}
	for i, member := range v.Members() {
		s.isMap = s.isMap || !isPlainName(member.Key)
		if s.isMap {
			return
		}
		if s.members == nil {
			s.members = map[string]*shape{}
		}
		if s.members[member.Key] == nil {
			s.members[strings.Clone(member.Key)] = &shape{}
		}
		s.members[member.Key].add(&v.Kids[i])
	}
}

// schema returns the shape as a JSON Schema. Only with enough calls to go by is a member that all had required.
func (s *shape) schema(enough bool) *value.Value {
	var types, required []string
	given := 0
	for kind, count := range s.kinds {
		if count > 0 {
			types = append(types, value.Kind(kind).String())
			given = given + count
		}
	}
	schema := value.NewObject("type", types)
	if given == s.kinds[value.Null] {
		return value.NewObject()
	} else if len(types) == 1 {
		schema = value.NewObject("type", types[0])
	}
	if s.items != nil {
		schema = schema.With("items", s.items.schema(enough))
	}
	if s.isMap || s.members == nil {
		return schema
	}
	properties := value.NewObject()
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		member, times := s.members[name], 0
		for _, count := range member.kinds[value.Null+1:] {
			times += count
		}
		properties = properties.With(name, member.schema(enough))
		if enough && times == s.kinds[value.Object] {
			required = append(required, name)
		}
	}
	if required != nil {
		schema = schema.With("required", value.NewStrings(required))
	}
	return schema.With("properties", properties)
}
