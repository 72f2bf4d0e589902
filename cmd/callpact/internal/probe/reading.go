package probe

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/expr"
)

// reading is what one rule makes of one scene. It is this package's own account of the rules, and
// shares no code with the validator's but the CEL engine.
type reading struct {
	*tool
	rule  *Rule
	scene scene
	past  []earlier

	// breaches counts what would have to change for the rule to hold.
	breaches int
	// unsure is set where the answer hangs on a fine point, so that the scene gets no label.
	unsure bool
	// unevaluable is set for an assert that gives an error.
	unevaluable bool
}

func (t *tool) read(rule *Rule, s scene, past []earlier) *reading {
	r := &reading{tool: t, rule: rule, scene: s, past: past}
	switch rule.Kind {
	case "exclusive", "at_least_one", "together":
		r.eachRow(rule.Fields, r.readGroup)
	case "ordered":
		r.eachRow(rule.Fields, r.readOrder)
	case "require", "forbid", "catalog", "from", "echo":
		for i := range rule.Fields {
			r.eachRow(rule.Fields[i:i+1], func(cells []cell) { r.readField(i, cells[0]) })
		}
	default:
		if r.applies() {
			r.readWhole()
		}
	}
	return r
}

func (r *reading) breakIf(broken bool) {
	if broken {
		r.breaches++
	}
}

func (r *reading) readGroup(cells []cell) {
	present, absent := 0, 0
	for _, c := range cells {
		if c.value.Given() {
			present++
		} else if !c.moot {
			absent++
		}
	}
	switch r.rule.Kind {
	case "exclusive":
		r.breaches += max(0, present-1)
	case "together":
		r.breaches += min(present, absent)
	default:
		r.breakIf(present == 0 && absent > 0)
	}
}

func (r *reading) readOrder(cells []cell) {
	var sequence []*value.Value
	for _, c := range cells {
		sequence = append(sequence, flatten(c.value)...)
	}
	for i := 1; i < len(sequence); i++ {
		order, known := compare(sequence[i-1], sequence[i])
		r.unsure = r.unsure || !known
		r.breakIf(known && (order > 0 || order == 0 && r.rule.Strict))
	}
}

var timeLayouts = []string{time.RFC3339, time.DateOnly, "15:04:05Z07:00", time.TimeOnly, "15:04", "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01"}

// compare knows the order of two numbers, and of two moments that are written the same way.
func compare(a, b *value.Value) (order int, known bool) {
	if a.Kind == value.Number && b.Kind == value.Number {
		return shape.Compare(a, b), true
	}
	for _, layout := range timeLayouts {
		x, badX := time.Parse(layout, a.Str())
		y, badY := time.Parse(layout, b.Str())
		if badX == nil && badY == nil {
			return x.Compare(y), true
		}
	}
	return 0, false
}

func (r *reading) readField(index int, c cell) {
	switch rule := r.rule; rule.Kind {
	case "require":
		r.breakIf(!c.value.Given() && !c.moot)
	case "forbid":
		r.breakIf(c.value.Given())
	case "catalog":
		for _, leaf := range flatten(c.value) {
			r.breakIf(!r.inCatalog(rule.Targets[index].Catalog, leaf, r.root(rule.side).At(rule.Fields[index])))
		}
	case "from":
		var given []*value.Value
		for _, e := range r.successes(rule.Targets[index].Tool) {
			given = append(given, flatten(collect(e.roots[payload], rule.Targets[index].Field))...)
		}
		for _, leaf := range flatten(c.value) {
			r.breakIf(!slices.ContainsFunc(given, func(v *value.Value) bool { return alike(v, leaf) }))
		}
	case "echo":
		asked, answered := collect(r.scene.roots[arguments], rule.Targets[index].Field), c.value
		if asked.Is(value.Array) && !answered.Is(value.Array) {
			answered = collect(r.scene.roots[payload], rule.Fields[index])
		}
		r.unsure = r.unsure || c.moot && asked.Is(value.Array)
		r.breakIf(asked.Given() && !c.moot && !alike(answered, asked))
	}
}

func (r *reading) inCatalog(catalog *contract.Catalog, v *value.Value, at shape.Shape) bool {
	if v.Kind == value.Object {
		return false
	}
	if at.IsList() {
		at = at.Element()
	}
	spelt := r.set.spells(catalog, v.Text)
	if spelt && v.Kind == value.String && at.Only(value.String) {
		return true
	}
	// Whether 7, 7.0 and "7" are one entry depends on the catalog's file.
	r.unsure = r.unsure || (spelt || v.Kind == value.Number) && spelt != catalog.Has(v)
	return spelt
}

type spelling struct {
	catalog *contract.Catalog
	text    string
}

// spells searches the entries themselves, and not the index that the validator uses.
func (s *Set) spells(catalog *contract.Catalog, text string) bool {
	found, known := s.spellings[spelling{catalog, text}]
	if !known {
		found = slices.Contains(catalog.Entries, text)
		s.spellings[spelling{catalog, text}] = found
	}
	return found
}

func (r *reading) successes(tool string) []earlier {
	return slices.DeleteFunc(slices.Clone(r.past), func(e earlier) bool { return e.tool != tool || e.failed })
}

func (r *reading) readWhole() {
	rule, args := r.rule, r.scene.roots[arguments]
	agrees := func(other *value.Value) bool {
		return !slices.ContainsFunc(rule.Fields, func(path contract.Field) bool { return !alike(collect(args, path), collect(other, path)) })
	}
	matches := func(e earlier) bool { return agrees(e.roots[arguments]) }
	switch rule.Kind {
	case "after":
		r.breakIf(!slices.ContainsFunc(r.successes(rule.After), matches))
	case "unique":
		r.breakIf(!agrees(nil) && slices.ContainsFunc(r.successes(r.name), matches))
	case "intent":
		r.breakIf(!agrees(r.intent(r.scene)))
	case "assert":
		holds, err := rule.Assert.Holds(r)
		r.unevaluable = err != nil
		r.breakIf(!holds)
	}
}

// Variable gives an assert its values.
func (r *reading) Variable(name string) *value.Value {
	switch name {
	case "args":
		return r.scene.roots[arguments]
	case "result":
		return r.scene.roots[payload]
	case "intent":
		return r.intent(r.scene)
	}
	catalogs := value.NewObject()
	for _, catalog := range r.rule.Catalogs {
		catalogs = catalogs.With(catalog.Name, catalog.List())
	}
	return catalogs
}

// History gives an assert the earlier calls.
func (r *reading) History() (any, func(any) *expr.Converted) {
	return historyValue(r.past).Kids, func(call any) *expr.Converted { return &expr.Converted{JSON: new(call.(value.Value))} }
}

// Member answers an assert's `in catalogs.NAME`.
func (r *reading) Member(catalog string, v *value.Value) (bool, error) {
	return v.Kind < value.Array && r.set.Suite.Catalog(catalog).Has(v), nil
}

// cell is a field's value in one row. It is moot if it lies under an array with no elements.
type cell struct {
	value *value.Value
	moot  bool
}

// row has a cell for each field, by its name.
type row map[string]cell

func (r *reading) applies() (found bool) {
	r.eachRow(nil, func([]cell) { found = true })
	return found
}

// eachRow visits the fields' cells in each row that the guards let through.
func (r *reading) eachRow(paths []contract.Field, visit func([]cell)) {
	for _, row := range r.rows(r.scene.roots[r.rule.side], slices.Concat(paths, r.rule.guardFields()), 0, false) {
		fails := func(guard contract.Guard) bool {
			held := row[guard.Field.String()].value
			return !slices.ContainsFunc(guard.Values, func(wanted value.Value) bool {
				return alike(held, &wanted) || slices.ContainsFunc(held.Items(), func(item value.Value) bool { return alike(&item, &wanted) })
			})
		}
		if slices.ContainsFunc(r.rule.When, fails) || r.rule.Unless != nil && !slices.ContainsFunc(r.rule.Unless, fails) {
			continue
		}
		var cells []cell
		for _, path := range paths {
			cells = append(cells, row[path.String()])
		}
		visit(cells)
	}
}

// rows joins the values of fields whose first few names, as many as depth, have led to v.
func (r *reading) rows(v *value.Value, paths []contract.Field, depth int, moot bool) []row {
	here, deeper := row{}, []contract.Field{}
	for _, path := range paths {
		if len(path) == depth {
			here[strings.Join(path, ".")] = cell{v, moot}
		} else {
			deeper = append(deeper, path)
		}
	}
	rows := []row{here}
	if len(deeper) > 0 && len(v.Items()) > 0 {
		var each []row
		for i := range v.Kids {
			each = append(each, r.rows(v.At(i), deeper, depth, moot)...)
		}
		return r.join(rows, each)
	}
	for len(deeper) > 0 {
		lead := deeper[0]
		apart := func(path contract.Field) bool { return path[depth] != lead[depth] }
		empty := v.Is(value.Array) || !v.Given() && depth > 0 && r.root(r.rule.side).At(lead[:depth]).IsList()
		rows = r.join(rows, r.rows(v.Get(lead[depth]), slices.DeleteFunc(slices.Clone(deeper), apart), depth+1, moot || empty))
		deeper = slices.DeleteFunc(deeper, func(path contract.Field) bool { return !apart(path) })
	}
	return rows
}

func (r *reading) join(left, right []row) (rows []row) {
	const maxRows = 10_000
	if len(left)*len(right) > maxRows {
		r.unsure = true
		return nil
	}
	for _, a := range left {
		for _, b := range right {
			joined := maps.Clone(a)
			maps.Copy(joined, b)
			rows = append(rows, joined)
		}
	}
	return rows
}
