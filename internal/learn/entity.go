package learn

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

// entity is a kind of object that results show under a key, and that calls name by an argument.
type entity struct {
	name, key, by string
	declaration   *value.Value
	// shownBy are the tools whose results have one.
	shownBy []string
	// isKnown marks one that the suite has already.
	isKnown bool
}

// noun returns what an identifier's field names, in words: "order" for order_id and orderIds.
func noun(field string) []string {
	words := naming.Words(field[strings.LastIndexByte(field, '.')+1:])
	endings := []string{"id", "ids", "uuid", "number", "no", "key", "code", "ref"}
	if last := len(words) - 1; last > 0 && slices.Contains(endings, words[last]) {
		return words[:last]
	}
	return words
}

// entity returns the entity with that key and argument, which it declares the first time.
func (p *proposal) entity(key, by string) *entity {
	if i := slices.IndexFunc(p.entities, func(e *entity) bool { return e.key == key && e.by == by }); i >= 0 {
		return p.entities[i]
	}
	e := &entity{key: key, by: by}
	// Other objects have such a key too, or only the call gives it, so the entity is limited to its own tools.
	needsFrom := strings.EqualFold(key, "id") || p.count[fact{kind: mentioned, key: key}] > 0
	for _, f := range p.byKind[showed] {
		if f.key == key && !slices.Contains(e.shownBy, f.tool) && p.showsWhatIsNamed(f, by) {
			e.shownBy = append(e.shownBy, f.tool)
			needsFrom = needsFrom || f.is != ""
		}
	}
	e.declaration = value.NewObject("key", key)
	if by != key {
		e.declaration = e.declaration.With("by", value.NewString(by))
	}
	if needsFrom && e.shownBy != nil {
		e.declaration = e.declaration.With("from", oneOrList(e.shownBy))
	}
	for _, known := range p.known.Entities {
		if known.Key == key && known.By.String() == by {
			e.name = known.Name
			e.declaration = known.Meaning
			e.isKnown = true
		}
	}
	p.entities = append(p.entities, e)
	if !e.isKnown {
		e.name = p.freeName(strings.Join(noun(by), "_"))
	}
	return e
}

// showsWhatIsNamed keeps apart the kinds of object that share a key such as id.
func (p *proposal) showsWhatIsNamed(shown fact, by string) bool {
	isImplied := shown.is != ""
	if !strings.EqualFold(shown.key, "id") || isImplied && by == shown.key {
		return true
	}
	isShown := func(source string) bool {
		return strings.HasPrefix(source, shown.tool+".") && (isImplied || strings.HasSuffix(source, "."+shown.key))
	}
	return slices.ContainsFunc(p.byKind[cameFrom], func(f fact) bool {
		return f.field == by && slices.ContainsFunc(strings.Split(f.about, "\n"), isShown)
	})
}

// reserved are the names that CEL has a use for, or that the learnt asserts do.
var reserved = strings.Fields(`id each as break const continue else for function if import let loop package namespace
	return var void while int uint double bool string bytes list map type sum`)

// freeName returns a name that CEL takes, and that means nothing yet.
func (p *proposal) freeName(wanted string) string {
	if !isCELName(wanted) {
		wanted = "thing"
	}
	if !p.isTaken(wanted) {
		return wanted
	}
	name := "the_" + wanted
	for p.isTaken(name) {
		name += "_"
	}
	return name
}

func (p *proposal) isTaken(name string) bool {
	return slices.Contains(reserved, name) ||
		slices.Contains(expr.Variables, name) ||
		p.known.Names(name) ||
		slices.ContainsFunc(p.entities, func(e *entity) bool { return e.name == name })
}

func oneOrList(names []string) *value.Value {
	if len(names) == 1 {
		return value.NewString(names[0])
	}
	return value.NewStrings(names)
}
