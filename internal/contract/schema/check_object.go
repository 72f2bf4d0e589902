package schema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

func (c *checker) checkObject(r *objectRules, v *value.Value, seen evaluated) bool {
	ok := c.checkCount(r.length, len(v.Kids), properties)
	ok = c.checkPresent(r.required, v, nil) && ok
	ok = !c.settled(ok) && c.checkMembers(r, v, seen) && ok
	for i := 0; i < len(r.dependencies) && !c.settled(ok); i++ {
		switch d := &r.dependencies[i]; {
		case c.member(v, d.trigger) == nil:
		case d.schema != nil:
			ok = c.check(d.schema, v, seen) && ok
		default:
			ok = c.checkPresent(d.required, v, d) && ok
		}
	}
	return ok
}

// member is Get, paid for.
func (c *checker) member(object *value.Value, name string) *value.Value {
	if !c.spend(1 + len(object.Kids)/bytesPerStep*(1+len(name)/bytesPerStep)) {
		return nil
	}
	return object.Get(name)
}

// checkPresent checks the names of required, or else of a dependency.
func (c *checker) checkPresent(names []string, v *value.Value, d *dependency) bool {
	ok := true
	for i := 0; i < len(names) && !c.settled(ok); i++ {
		switch {
		case c.member(v, names[i]) != nil:
		case d == nil:
			ok = c.failAt(names[i], "required", func() string { return "is required, but missing" })
		default:
			ok = c.failAt(names[i], d.keyword, func() string {
				return "is required when " + showName(d.trigger) + " is given, but missing"
			})
		}
	}
	return ok
}

// checkMembers takes scalars before containers, so that the tag of a union ends a wrong branch
// before the check goes down into it.
func (c *checker) checkMembers(r *objectRules, v *value.Value, seen evaluated) bool {
	ok, order := true, c.orderOf(v)
	for _, containers := range [...]bool{false, true} {
		for position := range v.Kids {
			if i := order.at(position); (v.Kids[i].Kind >= value.Array) == containers {
				ok = c.checkMember(r, v, i, seen) && ok
			}
			if c.settled(ok) {
				c.spend(position / 8)
				return false
			}
		}
	}
	return ok
}

func (c *checker) checkMember(r *objectRules, v *value.Value, index int, seen evaluated) bool {
	name := v.Kids[index].Key
	if !c.spend(1 + len(name)/bytesPerStep) {
		return false
	}
	ok := r.names == nil || c.checkName(r.names, name)
	declared := r.properties[name]
	if declared != nil {
		ok = c.checkKid(declared, v, index) && ok
	}
	for _, p := range r.patterns {
		if c.match(p.pattern, name) {
			declared = p.schema
			ok = c.checkKid(declared, v, index) && ok
		}
	}
	switch {
	case declared != nil:
	case r.additional == nil:
		return ok
	case r.additional.refusal != "":
		ok = c.failAt(name, "additionalProperties", func() string {
			return "is not a known property" + r.advice(name, v)
		})
	default:
		ok = c.checkKid(r.additional, v, index) && ok
	}
	seen.mark(index)
	return ok
}

func (c *checker) checkName(names *node, name string) bool {
	return c.passes(names, value.NewString(name), nil) ||
		c.failAt(name, "propertyNames", func() string {
			return "is not an allowed name; names must fit " + names.source.Brief()
		})
}

// advice suggests only a property that the object does not have yet.
func (r *objectRules) advice(extra string, object *value.Value) string {
	unused := maps.Clone(r.properties)
	for i := range object.Kids {
		delete(unused, object.Kids[i].Key)
	}
	return cmp.Or(suggest.Hint(extra, slices.Sorted(maps.Keys(unused))), "; leave it out")
}

// order lists the indexes of a container's kids. When nil, they are taken as they come.
type order []int

func (o order) at(position int) int {
	if o == nil {
		return position
	}
	return o[position]
}

// orderOf sorts members for a report, so that key order cannot decide which findings a cap drops.
func (c *checker) orderOf(v *value.Value) order {
	if c.report == nil || v.Kind != value.Object || !c.spend(2*len(v.Kids)) {
		return nil
	}
	indexes := make(order, len(v.Kids))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Compare(v.Kids[a].Key, v.Kids[b].Key) })
	return indexes
}
