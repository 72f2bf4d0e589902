package contract

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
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
		entity.By = Field{entity.Key}
		if entry.Get("by").Given() {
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
	entity := r.Contract.Entity(name)
	if entity == nil {
		hint := cmp.Or(suggest.HintOrList(name, r.Contract.entityNames()), "; declare it under `entities`")
		r.Fail(at, "unknown entity %q%s", name, hint)
	}
	return entity
}

func (c *Contract) entityNames() []string {
	return namesOf(c.Entities, func(e *Entity) string { return e.Name })
}

// entityField reports a field that the result schemas show an entity not to have. Where a tool
// without one might add fields, only a near miss is reported.
func (r *Reader) entityField(entity *Entity, field Field, at *value.Value) {
	shapes, isComplete := r.Contract.shapesOf(entity)
	for _, name := range field {
		var names []string
		var inner []*value.Value
		for _, shape := range shapes {
			names = append(names, shape.Keys()...)
			if below := cmp.Or(shape.Get(name).Get("items"), shape.Get(name)).Get("properties"); below != nil {
				inner = append(inner, below)
			}
		}
		isLacking := names != nil && name != entity.Key && !slices.Contains(names, name)
		if isLacking && (isComplete || suggest.Slip(name, names) != "") {
			slices.Sort(names)
			hint := suggest.HintOrList(name, slices.Compact(names))
			r.Fail(at, "no result schema gives %s a field %q%s", entity.Name, field.String(), hint)
			return
		}
		shapes = inner
	}
}

// shapesOf returns each `properties` that result schemas give an entity, and whether there can be no others.
func (c *Contract) shapesOf(entity *Entity) (shapes []*value.Value, isComplete bool) {
	isComplete = !c.Partial && !c.Open || entity.From != nil
	tools := entity.From
	if tools == nil {
		tools = c.ToolNames()
	}
	for _, name := range tools {
		tool := c.Tool(name)
		if tool == nil || tool.Result == nil || tool.Result.Document == nil {
			isComplete = false
			continue
		}
		shapes = append(shapes, shapesWith(tool.Result.Document, entity.Key)...)
		if root := tool.Result.Document.Get("properties"); entity.From != nil && root != nil {
			shapes = append(shapes, root)
		}
	}
	return shapes, isComplete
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

// naming returns the argument by which the rule's calls name an entity.
func (r ruleReader) naming(entity *Entity, at *value.Value) Field {
	r.uses(entity)
	if entity.By == nil { // its own fault has been reported
		return nil
	}
	if r.owner != nil && r.owner.Schema != nil && !r.owner.Schema.Lookup(entity.By).Declared {
		r.Fail(at, "%s has no argument %q, and so names no %s; give the entity a `by` with the argument that does",
			r.owner.Name, entity.By.String(), entity.Name)
		return entity.By
	}
	return r.argument(entity.By.String(), at)
}

func (r ruleReader) uses(entity *Entity) {
	if !slices.Contains(r.rule.Entities, entity) {
		r.rule.Entities = append(r.rule.Entities, entity)
		r.dependsOn(HistoryInput)
	}
}
